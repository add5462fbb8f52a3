# The runner's image needs bash, git, terraform, and the provider as a plugin and on PATH.
variables:
  TF_IN_AUTOMATION: "1"

review:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  parallel: &environments
    matrix:
      - ENVIRONMENT: [staging, production]
  environment: { name: $ENVIRONMENT-read, action: access }
  interruptible: true
  script:
    - bash ci/plan.sh "$ENVIRONMENT" -lock=false
    - bash ci/review.sh "$ENVIRONMENT"

drift:
  rules:
    - if: $DRIFT
  parallel: *environments
  environment: { name: $ENVIRONMENT-read, action: access }
  script:
    - bash ci/drift.sh "$ENVIRONMENT"

staging: &apply
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $DRIFT == null
  environment: staging
  resource_group: staging # overlapping writes can stop a node from starting again
  artifacts: { reports: { dotenv: staged.env } }
  script:
    # A resource group runs its jobs in any order. A late or retried job must not bring back an old configuration or policy.
    - git fetch origin "$CI_DEFAULT_BRANCH"
    - git checkout --detach FETCH_HEAD
    - bash ci/check-commit.sh >staged.env
    - env -u ANDYX_ADMIN_PASSWORD bash ci/plan.sh "$CI_ENVIRONMENT_NAME" -lock-timeout=5m
    - bash ci/review.sh "$CI_ENVIRONMENT_NAME"
    - ANDYX_USERNAME="$ANDYX_ADMIN_USERNAME" ANDYX_PASSWORD="$ANDYX_ADMIN_PASSWORD" bash ci/apply.sh "$CI_ENVIRONMENT_NAME"

production:
  <<: *apply
  needs: [staging]
  environment: production
  resource_group: production
