version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forcetypeassert
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - predeclared
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        framework-only:
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-sdk
              desc: use terraform-plugin-framework and terraform-plugin-testing
        domain:
          files: ["**/internal/andyx/*.go", "!$test"]
          list-mode: lax
          allow: [terraform-provider-andyx/internal/prose]
          deny:
            - { pkg: terraform-provider-andyx, desc: the domain is the bottom layer }
            - { pkg: github.com/hashicorp, desc: the domain knows no Terraform }
            - { pkg: net/http, desc: the domain does no I/O }
        client:
          files: ["**/internal/client/*.go", "!$test"]
          deny:
            - { pkg: terraform-provider-andyx/internal/provider, desc: imports run one way }
            - { pkg: terraform-provider-andyx/internal/export, desc: imports run one way }
            - { pkg: github.com/hashicorp/terraform-plugin-framework, desc: the client knows no schema }
        review:
          files: ["**/internal/{catalog,harm,finding,policy,inheritance,access,tfstate,inspect,review,drift,report,rules,tffile,format}/*.go"]
          deny:
            - { pkg: github.com/hashicorp/terraform-plugin-, desc: the commands use this without the plugin libraries }
            - { pkg: net/http, desc: reach the node through an interface }
            - { pkg: terraform-provider-andyx/internal/provider, desc: imports run one way }
            - { pkg: terraform-provider-andyx/internal/cli, desc: imports run one way } # a prefix, so internal/client too
        commands:
          files: ["**/internal/{inheritance,access,tfstate,inspect,drift,report}/*.go", "!$test"]
          deny:
            - { pkg: terraform-provider-andyx/internal/review, desc: what the commands share lies below review }
        harm:
          files: ["**/internal/harm/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, terraform-provider-andyx/internal/andyx]
        sandbox:
          files: ["**/internal/sandbox/*.go", "!$test"]
          deny:
            - { pkg: terraform-provider-andyx, desc: a mistake shared with the provider would cancel out }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
