# This belongs on the server, where a pull request cannot change it:
#   atlantis server --repo-config=atlantis-repos.yaml --checkout-strategy=merge
# The server's environment has ANDYX_ENDPOINT, and the readonly user as ANDYX_USERNAME and ANDYX_PASSWORD.
repos:
  - id: /.*/
    # In a pull request into an unprotected branch, any one approval would apply any accept block.
    branch: /^main$/
    # With the merge strategy, undiverged refuses a plan that was made before main got a newer policy.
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
