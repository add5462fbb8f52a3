data "andyx_producer" "checkout" {
  id = "default/shop/orders/placed/checkout"
}

output "tokens_needed" {
  value = data.andyx_producer.checkout.effective.required_tokens
}
