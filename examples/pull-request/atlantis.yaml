# Without these projects, Atlantis would plan in the directory of a changed YAML file. Add one for each state.
version: 3
projects:
  - dir: states/platform
    execution_order_group: 1
    autoplan: &autoplan
      # undiverged looks only at these files.
      when_modified: ["**/*", "../../modules/**", "../../andyx-policy.hcl", "../../accept/*"]
  - dir: states/billing
    execution_order_group: 2
    autoplan: *autoplan
