variable "directory" {
  description = "The directory whose .yaml and .yml files, at any depth, make up the catalog."
  type        = string
  nullable    = false
}
