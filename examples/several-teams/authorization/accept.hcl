accept "clients-locked-out" "prod" {
  token   = "prod"
  expires = "2027-01-31"
  reason  = "Every client was deployed with a token of prod."
}
