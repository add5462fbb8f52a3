# shellcheck shell=bash disable=SC2034
# This is the only script to edit. Each of the others takes an environment's name first, and runs in the repository's root.

# The states, in the order in which they apply. A parent's state comes before its children's.
states=(states/platform states/billing)

policy=andyx-policy.hcl
cli=terraform # or tofu

# backend_config STATE ENVIRONMENT says where that state is kept. For S3, it can print "key=$1/$2.tfstate".
backend_config() { echo "path=$2.tfstate"; }
