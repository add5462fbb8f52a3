accept "clients-locked-out" "prod" {
  reason = "Every client was deployed with a token of prod."
}
