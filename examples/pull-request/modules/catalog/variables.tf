variable "directory" {
  description = "The directory whose .yaml, .yml and .json files, at any depth, make up the catalog."
  type        = string
  nullable    = false
}

variable "overrides" {
  description = "A second directory, for one environment. Its entries replace the arguments that they name, and can add objects."
  type        = string
  default     = null
}

variable "tenant_names" {
  description = "New names for tenants, such as { prod = \"staging\" }, for environments that share a node."
  type        = map(string)
  default     = {}
}
