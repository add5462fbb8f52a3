version: 2
updates:
  - package-ecosystem: gomod
    directory: /
    schedule: { interval: weekly }
    groups:
      go: { patterns: ["*"] }
  - package-ecosystem: github-actions
    directories: [/, /examples/pull-request]
    schedule: { interval: weekly }
    groups:
      actions: { patterns: ["*"] }
