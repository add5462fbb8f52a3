# yaml-language-server: $schema=../../../modules/catalog/catalog.schema.json
products:
  retail/billing:

components:
  retail/billing/invoices: { authorization_enabled: true }
  retail/billing/reminders:
    authorization_enabled: true
    retention: { hard_ttl: 30d }

topics:
  retail/billing/invoices/issued:
  retail/billing/reminders/sent:
