# This belongs on the server, where a pull request cannot change it:
#   atlantis server --repo-config=atlantis-repos.yaml --checkout-strategy=merge \
#     --autoplan-file-list='**/*.tf,**/*.tfvars,**/*.hcl,**/*.yaml,**/*.yml,**/*.json'
# Run one server for each environment. Give it ANDYX_ENDPOINT, the readonly user as ANDYX_USERNAME and ANDYX_PASSWORD,
# TF_VAR_environment, and that environment's -backend-config in TF_CLI_ARGS_init.
repos:
  - id: /.*/
    # In a pull request into an unprotected branch, any one approval would apply any accept block.
    branch: /^main$/
    # undiverged looks only at the files that trigger a plan. So list the policy and the catalog among those, and
    # require up-to-date branches on main, which mergeable then enforces.
    apply_requirements: [approved, mergeable, undiverged]
    import_requirements: [approved, mergeable, undiverged]
    workflow: andyx

workflows:
  andyx:
    plan:
      steps:
        # A failed plan cannot be reviewed, so the provider only warns here. Never set this for the apply.
        - env:
            name: ANDYX_WARN_ONLY
            value: "true"
        - init
        - plan
        - &review
          run: >-
            "$ATLANTIS_TERRAFORM_DISTRIBUTION$ATLANTIS_TERRAFORM_VERSION" show -json "$PLANFILE" |
            terraform-provider-andyx review --policy "$(git rev-parse --show-toplevel)/andyx-policy.hcl"
    apply:
      steps:
        - *review
        - env:
            name: ANDYX_POLICY_FILE
            command: echo "$(git rev-parse --show-toplevel)/andyx-policy.hcl"
        - env:
            name: ANDYX_USERNAME
            command: cat /run/secrets/andyx-admin-username
        - env:
            name: ANDYX_PASSWORD
            command: cat /run/secrets/andyx-admin-password
        - apply
