# yaml-language-server: $schema=../../../../modules/catalog/catalog.schema.json
components:
  retail/billing/reminders:
    retention: { hard_ttl: 2d }
