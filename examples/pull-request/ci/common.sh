# shellcheck shell=bash disable=SC2034
# What the scripts share. It takes the environment from their arguments.
set -euo pipefail
umask 077 # plans and states hold token secrets

environment=${1:?Name an environment, such as staging.}
shift
source ci/config.sh
plan=$environment.tfplan
export TF_VAR_environment=$environment TF_DATA_DIR=.terraform/$environment TF_INPUT=0

# in_state STATE ARGUMENTS runs the CLI there. A cancelled job may signal only its first process, so this passes the
# signal on, and waits until the CLI has stopped cleanly.
in_state() {
  "$cli" -chdir="$1" "${@:2}" &
  trap 'kill "$!"; wait "$!"; exit 1' INT TERM
  wait "$!"
  trap - INT TERM
}

init() { in_state "$1" init -backend-config="$(backend_config "$1" "$environment")"; }
