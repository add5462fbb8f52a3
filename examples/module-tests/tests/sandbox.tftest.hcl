variables {
  deletion_protection = false
}

run "the_topic_inherits_the_products_retention" {
  assert {
    condition     = data.andyx_topic.placed.effective.retention.hard_ttl == "30d"
    error_message = "Orders must be kept for 30 days."
  }
}
