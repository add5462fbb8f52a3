accept "undeclared" "prod/shop" {
  reason = "Retired. Andy X v3.0.x keeps what is deleted."
}
