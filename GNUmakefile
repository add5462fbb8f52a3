VERSION  := $(shell sed -n 's/^var version = "\(.*\)"/\1/p' main.go)
NAME     := terraform-provider-andyx
EXE      := $(shell go env GOEXE)
PLATFORM := $(shell go env GOOS)_$(shell go env GOARCH)
BINARY   := bin/$(NAME)$(EXE)
DIST     := dist

# The binary knows where Terraform and OpenTofu both look, so this is expanded only after the build.
PLUGIN_DIR  = $(or $(shell "$(BINARY)" --plugin-dir),$(error $(BINARY) did not name a plugin directory))
BINDIR     := $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)

.PHONY: build install package version demo test testacc soak soak-properties soak-fuzz bench lint docs docs-check

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o "$(BINARY)" .

# The old files are removed first, because a running one cannot be written over.
install: build
	@mkdir -p "$(PLUGIN_DIR)" "$(BINDIR)"
	@rm -f "$(PLUGIN_DIR)/$(NAME)_v$(VERSION)$(EXE)" "$(BINDIR)/$(NAME)$(EXE)"
	@cp "$(BINARY)" "$(PLUGIN_DIR)/$(NAME)_v$(VERSION)$(EXE)"
	@cp "$(BINARY)" "$(BINDIR)/$(NAME)$(EXE)"
	@printf '%s\n' "Installed the provider in $(PLUGIN_DIR)" \
		"To use review, drift and the other commands, put $(BINDIR) on PATH. To use the provider:" '' \
		'terraform {' '  required_providers {' '    andyx = {' \
		'      source  = "terraform.local/andyx/andyx"' '      version = "$(VERSION)"' '    }' '  }' '}' '' \
		'Where an earlier build of this version was used, remove its entry from .terraform.lock.hcl and run init again.'

# The host's zip, laid out as a release's, with no key and no GoReleaser.
package: build
	@go run ./internal/tools/pack "$(DIST)/$(NAME)_$(VERSION)_$(PLATFORM).zip" \
		"$(NAME)_v$(VERSION)$(EXE)=$(BINARY)" LICENSE README.md examples/quickstart/main.tf

version:
	@echo $(VERSION)

demo: build
	@go run ./internal/tools/demo $(BINARY)

# The tests use TF_ACC_TERRAFORM_PATH, or else the terraform or tofu on PATH.
test:
	go test -count=1 -timeout 40m $(TESTFLAGS) ./...

# Against the node in ANDYX_ENDPOINT. What these tests create there stays for ever on v3.0.x.
testacc:
	$(foreach name,ANDYX_ENDPOINT ANDYX_USERNAME ANDYX_PASSWORD,$(if $($(name)),,$(error Set $(name) for the node to test)))
	ACCTEST_LIVE=1 go test -count=1 -timeout 40m -run '^TestAcc' $(TESTFLAGS) ./internal/provider

# Every property on new seeds, and the fuzzers, in parts that run side by side. There is no timeout, because rapid passes with
# fewer cases when one comes near. The properties and fuzzers are found in the source, so that a new one is not left out.
PROMISE_CASES ?= 50000
HISTORY_STEPS ?= 2000
SOAK_CASES    ?= 300
SOAK_JOBS     ?= $(shell echo $$((2 * $$(getconf _NPROCESSORS_ONLN))))
CI_TOOLS_DIR  ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/terraform-provider-andyx/tools
SOAK_CLIS     ?= $(wildcard $(CI_TOOLS_DIR)/terraform-*/bin/terraform $(CI_TOOLS_DIR)/opentofu-*/bin/tofu)
SOAK           = go test -count=1 -timeout 0
PROMISE_PARTS := $(addprefix soak-promise-,1 2 3 4)
HISTORY_PARTS  = $(addprefix soak-history-,$(shell seq $(words $(SOAK_CLIS))))
PROPERTY_FILES = $(shell grep -rl --include='*_test.go' 'rapid\.Check' internal | grep -v -e /promise/ -e /history/)
PROPERTIES     = $(shell awk -F '[^A-Za-z0-9_]' '/^func Test/ { name = $$2 } /rapid\.Check/ { print name }' $(PROPERTY_FILES) | paste -sd '|' -)
share          = $$(( ($(1) + $(2) - 1) / ($(2)) ))

soak:
	$(if $(SOAK_CLIS),,$(error Run .ci/run once to install the CLIs, or list their paths in SOAK_CLIS))
	$(MAKE) --no-print-directory -j $(SOAK_JOBS) soak-properties $(PROMISE_PARTS) $(HISTORY_PARTS) soak-fuzz

soak-promise-%:
	$(SOAK) -v ./internal/promise -run '^TestAPassMeansSafe$$' -cpu 1 -rapid.seed=0 -rapid.checks=$(call share,$(PROMISE_CASES),$(words $(PROMISE_PARTS)))

# A case has ten steps.
soak-history-%:
	TF_ACC_TERRAFORM_PATH=$(word $*,$(SOAK_CLIS)) $(SOAK) -v ./internal/history -rapid.seed=0 -rapid.checks=$(call share,$(HISTORY_STEPS),10 * $(words $(SOAK_CLIS)))

soak-properties:
	TF_ACC_TERRAFORM_PATH=$(firstword $(SOAK_CLIS)) $(SOAK) $(sort $(addprefix ./,$(dir $(PROPERTY_FILES)))) -run '^($(PROPERTIES))$$' -rapid.seed=0 -rapid.checks=$(SOAK_CASES)

soak-fuzz:
	grep -rE --include='*_test.go' '^func Fuzz' internal | sed -E 's|(.*)/[^/]*:func ([^(]*).*|\1 \2|' | while read -r package fuzzer; do \
		go test -run '^$$' -fuzz "^$$fuzzer\$$" -fuzztime 1m -parallel 1 "./$$package" || exit; \
	done

# For one part only: make bench BENCHFLAGS='-run review -rounds 3'
# For a quick look at growth: make bench BENCHFLAGS='-run growth -case tokens -shrink 10 -rounds 1'
bench: build
	@go run ./internal/tools/bench $(BENCHFLAGS) $(BINARY)

lint:
	golangci-lint run ./...

# Needs Terraform 1.14 or later on PATH; an older one leaves out the list and identity pages.
DOCS_DIR       ?= docs
CATALOG_SCHEMA ?= examples/catalog/catalog.schema.json
docs:
	CHECKPOINT_DISABLE=1 go tool tfplugindocs generate --provider-name andyx --rendered-provider-name 'Andy X' \
		--rendered-website-dir $(DOCS_DIR)
	go run ./internal/tools/rules $(DOCS_DIR)/guides/rules.md
	go run ./internal/tools/schema $(CATALOG_SCHEMA)

docs-check:
	@$(MAKE) --no-print-directory docs DOCS_DIR=bin/docs CATALOG_SCHEMA=bin/catalog.schema.json >/dev/null
	@diff -ru docs bin/docs || { echo 'docs/ is not what templates/, examples/ and the schemas give: run make docs'; exit 1; }
	@diff -u $(CATALOG_SCHEMA) bin/catalog.schema.json || { echo '$(CATALOG_SCHEMA) is not what the schemas give: run make docs'; exit 1; }
