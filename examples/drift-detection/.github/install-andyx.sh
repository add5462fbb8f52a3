#!/usr/bin/env bash
# Installs the zip that `make package` builds: as a plugin for Terraform, and as a command for the later steps.
set -euo pipefail

mkdir "$RUNNER_TEMP/andyx"
cd "$RUNNER_TEMP/andyx"
curl --fail --silent --show-error --location --output provider.zip "${PROVIDER_URL:?Set the variable ANDYX_PROVIDER_URL.}"
echo "${PROVIDER_SHA256:?Set the variable ANDYX_PROVIDER_SHA256.}  provider.zip" | sha256sum --check --quiet
unzip -q provider.zip 'terraform-provider-andyx_v*'

install terraform-provider-andyx_v* terraform-provider-andyx
plugins=$(./terraform-provider-andyx --plugin-dir)
mkdir -p "$plugins"
install terraform-provider-andyx_v* "$plugins"
echo "$PWD" >>"$GITHUB_PATH"
