# The runner's image needs bash, git, terraform, and the provider as a plugin and on PATH.
variables:
  TF_IN_AUTOMATION: "1"

review:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  script:
    - bash ci/plan.sh -lock=false
    - bash ci/review.sh

apply:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  environment: andyx
  resource_group: andyx # overlapping writes can stop a node from starting again
  script:
    # A resource group runs its jobs in any order. A late or retried job must not bring back an old configuration or policy.
    - git fetch origin "$CI_DEFAULT_BRANCH"
    - git checkout --detach FETCH_HEAD
    - env -u ANDYX_ADMIN_PASSWORD bash ci/plan.sh -lock-timeout=5m
    - bash ci/review.sh
    - ANDYX_USERNAME="$ANDYX_ADMIN_USERNAME" ANDYX_PASSWORD="$ANDYX_ADMIN_PASSWORD" bash ci/apply.sh
