VERSION := 0.1.0
BINARY  := bin/terraform-provider-andyx$(shell go env GOEXE)

.PHONY: build demo test testacc soak bench lint docs docs-check

build:
	go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o $(BINARY) .

demo: build
	@go run ./internal/tools/demo $(BINARY)

# The tests use TF_ACC_TERRAFORM_PATH, or else the terraform or tofu on PATH.
test:
	go test -count=1 -timeout 40m $(TESTFLAGS) ./...

# Against the node in ANDYX_ENDPOINT. What these tests create there stays for ever on v3.0.x.
testacc:
	$(foreach name,ANDYX_ENDPOINT ANDYX_USERNAME ANDYX_PASSWORD,$(if $($(name)),,$(error Set $(name) for the node to test)))
	ACCTEST_LIVE=1 go test -count=1 -timeout 40m -run '^TestAcc' $(TESTFLAGS) ./internal/provider

# The convergence property on new seeds, and the fuzzers.
soak:
	go test -count=1 -timeout 4h -run Converge ./internal/provider -rapid.checks=300 -rapid.seed=0
	go test -run '^$$' -fuzz FuzzParsePath -fuzztime 1m ./internal/andyx
	go test -run '^$$' -fuzz FuzzParseTTL -fuzztime 1m ./internal/andyx

bench: build
	@go run ./internal/tools/bench $(BENCHFLAGS) $(BINARY)

lint:
	golangci-lint run ./...

# Needs Terraform 1.14 or later on PATH; an older one leaves out the list and identity pages.
DOCS_DIR ?= docs
docs:
	CHECKPOINT_DISABLE=1 go tool tfplugindocs generate --provider-name andyx --rendered-provider-name 'Andy X' \
		--rendered-website-dir $(DOCS_DIR)

docs-check:
	@$(MAKE) --no-print-directory docs DOCS_DIR=bin/docs >/dev/null
	@diff -ru docs bin/docs || { echo 'docs/ is not what templates/, examples/ and the schemas give: run make docs'; exit 1; }
