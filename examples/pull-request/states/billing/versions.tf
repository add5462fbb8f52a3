terraform {
  # Use a remote backend before you use the workflows: a runner keeps no file. ci/config.sh gives it each environment's key.
  backend "local" {}

  required_providers {
    andyx = { source = "terraform.local/andyx/andyx" }
  }
}

# Reads ANDYX_ENDPOINT, ANDYX_USERNAME and ANDYX_PASSWORD. It has no policy_file, because a plan
# that the policy stops cannot be reviewed. ci/apply.sh sets ANDYX_POLICY_FILE.
provider "andyx" {}
