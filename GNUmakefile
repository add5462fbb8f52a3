VERSION  := $(shell sed -n 's/^var version = "\(.*\)"/\1/p' main.go)
NAME     := terraform-provider-andyx
EXE      := $(shell go env GOEXE)
PLATFORM := $(shell go env GOOS)_$(shell go env GOARCH)
BINARY   := bin/$(NAME)$(EXE)
DIST     := dist

# The binary knows where Terraform and OpenTofu both look, so this is expanded only after the build.
PLUGIN_DIR  = $(or $(shell "$(BINARY)" --plugin-dir),$(error $(BINARY) did not name a plugin directory))
BINDIR     := $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)

.PHONY: build install package version demo test testacc soak bench lint docs docs-check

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

# Every property on new seeds, and the fuzzers. The packages are found by their imports, so that a new one is not left out.
# There is no timeout, because rapid passes with fewer cases when one comes near.
PROMISE_CASES ?= 50000
SOAK_CASES    ?= 300
PROPERTIES     = $(shell go list -f '{{range .TestImports}}{{if eq . "pgregory.net/rapid"}}{{$$.ImportPath}}{{end}}{{end}} \
	{{range .XTestImports}}{{if eq . "pgregory.net/rapid"}}{{$$.ImportPath}}{{end}}{{end}}' ./...)
soak:
	go test -count=1 -timeout 0 ./internal/promise -rapid.checks=$(PROMISE_CASES) -rapid.seed=0
	go test -count=1 -timeout 0 $(filter-out %/promise,$(sort $(PROPERTIES))) -rapid.checks=$(SOAK_CASES) -rapid.seed=0
	go test -run '^$$' -fuzz FuzzParsePath -fuzztime 1m ./internal/andyx
	go test -run '^$$' -fuzz FuzzParseTTL -fuzztime 1m ./internal/andyx

# For one part only: make bench BENCHFLAGS='-run review -rounds 3'
# For a quick look at growth: make bench BENCHFLAGS='-run growth -case tokens -shrink 10 -rounds 1'
bench: build
	@go run ./internal/tools/bench $(BENCHFLAGS) $(BINARY)

lint:
	golangci-lint run ./...

# Needs Terraform 1.14 or later on PATH; an older one leaves out the list and identity pages.
DOCS_DIR ?= docs
docs:
	CHECKPOINT_DISABLE=1 go tool tfplugindocs generate --provider-name andyx --rendered-provider-name 'Andy X' \
		--rendered-website-dir $(DOCS_DIR)
	go run ./internal/tools/rules $(DOCS_DIR)/guides/rules.md

docs-check:
	@$(MAKE) --no-print-directory docs DOCS_DIR=bin/docs >/dev/null
	@diff -ru docs bin/docs || { echo 'docs/ is not what templates/, examples/ and the schemas give: run make docs'; exit 1; }
