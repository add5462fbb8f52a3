# shellcheck shell=bash disable=SC2034
# The settings of all scripts, which can differ by $environment. Each script takes that name first, and runs in the repository's root.

# The states, in the order in which they apply: the platform's, and then each other directory in states/.
states=(states/platform)
for state in states/*/; do
  if [ "$state" != states/platform/ ]; then states+=("${state%/}"); fi
done

policy=andyx-policy.hcl # atlantis-repos.yaml and atlantis.yaml name it too
cli=terraform           # or tofu, which the workflows must then install

# backend_config STATE ENVIRONMENT says where that state is kept. For S3, it can print "key=$1/$2.tfstate".
backend_config() { echo "path=$2.tfstate"; }
