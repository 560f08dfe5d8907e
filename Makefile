VERSION ?= 0.3.0

SEED      ?= 1
SEQUENCES ?= 40
FUZZ_TIME ?= 5m

OPERATORS := hco ssp cdi
MODULES   := shared $(OPERATORS) tools e2e
PACKAGES  := $(MODULES:%=./%/...)
TOOLS     := $(CURDIR)/bin/tools
LDFLAGS    = -s -w -X keelson.dev/shared/manager.version=$(VERSION)

# Another build of the pinned version saves compiling it.
GOLANGCI_LINT ?= $(TOOLS)/golangci-lint

# The linter's cache holds absolute paths. Shared with another checkout, it reports on that one's files.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache

# 'make vet' is the full check. The part of it in 'go test' would analyse every dependency again.
GO_TEST := go test -vet=off

# The same, but it ends with a list of the tests that were skipped, and why.
TEST_AND_SUM_UP := $(TOOLS)/gotestsum --format-hide-empty-pkg -- -vet=off

# Static binaries, and one build cache for operators, tests and tools.
export CGO_ENABLED := 0

.DEFAULT_GOAL := help

.PHONY: help
help: ## List the targets
	@awk -F':.*## ' '/^##@/ {print "\n" substr($$0, 5)} /^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

##@ Try it

.PHONY: demo
demo: build $(TOOLS)/sandbox ## Install, tamper with and uninstall the stack on a local control plane
	@$(TOOLS)/sandbox demo

.PHONY: run
run: build $(TOOLS)/sandbox ## Install the stack on a local control plane, and keep it up until Ctrl-C
	@$(TOOLS)/sandbox run

##@ Build

.PHONY: build
build: ## Build the operators and the kubectl plugin into bin/
	go build -ldflags '$(LDFLAGS)' -o bin/ $(OPERATORS:%=./%/cmd/...)

.PHONY: generate
generate: generate-shared $(OPERATORS:%=generate-%) ## Regenerate deep copies, CRDs, RBAC and the field reference

generate-shared: $(TOOLS)/controller-gen
	cd shared && $< object paths=./api/...

define generate-operator
cd $(1) && $< object crd paths=./api/... output:crd:dir=config/crd
cd $(1) && $< rbac:roleName=$(1)-operator paths=./internal/... output:rbac:dir=config/rbac
endef

generate-%: $(TOOLS)/controller-gen
	$(call generate-operator,$*)

# controller-gen writes one CRD with both versions. 'release switch-v1' makes of it the one with v1 off and the one
# with v1 on. The kubectl plugin embeds the schemas, to check a file with no cluster.
generate-hco: $(TOOLS)/controller-gen
	$(call generate-operator,hco)
	go run ./tools/cmd/release switch-v1
	go run ./tools/cmd/release reference -dir docs
	cd hco && $< crd:maxDescLen=0 paths=./api/... output:crd:dir=internal/model/schemas

# An installer applies only the cdis CRD. The stub embeds the others, and installs them itself.
generate-cdi: $(TOOLS)/controller-gen
	$(call generate-operator,cdi)
	mv $(patsubst %,cdi/config/crd/cdi.kubevirt.io_%.yaml,data* cdiconfigs storageprofiles) cdi/internal/crds/

.PHONY: tidy
tidy: ## Tidy every go.mod, with the same versions in all, so that each dependency compiles once
	go work sync
	for module in $(MODULES); do GOWORK=off go -C $$module mod tidy || exit; done

##@ Check

.PHONY: test
test: test-unit test-e2e ## Run the unit tests and the black-box suite

UNIT_PACKAGES := $(filter-out ./e2e/...,$(PACKAGES))

.PHONY: test-unit
test-unit: $(TOOLS)/sandbox $(TOOLS)/gotestsum ## Run unit tests, and the tests of shared against a real API server
	assets=$$($(TOOLS)/sandbox binaries) && KUBEBUILDER_ASSETS=$$assets $(TEST_AND_SUM_UP) -p 4 $(UNIT_PACKAGES)

# The stack's tests take longest, so they start first. The packages that are left out have targets of their own.
E2E_PACKAGES = ./e2e/stack $(filter-out %/bench %/chaos %/kind %/peers,$(shell go list ./e2e/...))

# A test mostly waits, so it takes several to keep a core busy.
.PHONY: test-e2e
test-e2e: build $(TOOLS)/gotestsum ## Run the black-box suite on the sandbox; RUN=regexp picks tests
	$(TEST_AND_SUM_UP) -short -count=1 -p 2 -parallel 4 -timeout 30m -run '$(RUN)' $(E2E_PACKAGES)

COMPAT_PACKAGES := ./e2e/compat ./hco/internal/model/derive

.PHONY: test-long
test-long: build released $(TOOLS)/gotestsum ## Run a slice of 'make chaos', every takeover and the upgrades from earlier releases; COMPAT_DIR adds 'make compat'
	COMPAT_DIR='$(abspath $(COMPAT_DIR))' $(TEST_AND_SUM_UP) -count=1 -parallel 2 -timeout 30m -run '$(RUN)' ./e2e/chaos $(COMPAT_PACKAGES)
	$(TEST_AND_SUM_UP) -count=1 -parallel 3 -timeout 20m -run '$(or $(RUN),(First|Last)Release)' $(E2E_PACKAGES)

# The race detector needs cgo, so nothing in the build cache serves it. A few tests cover the passes that run side by side.
RACE_SLICE    := TestOptionalComponentsComeAndGo|TestWorkloadsBlockAnUninstall|TestCommonTemplates
RACE_PACKAGES := ./e2e/stack ./e2e/ssp
RACE_DIR      := $(CURDIR)/bin/race

.PHONY: build-race
build-race: ## Build the operators into bin/race, and compile the tests, with the race detector; it needs a C compiler
	CGO_ENABLED=1 go build -race -ldflags '$(LDFLAGS)' -o $(RACE_DIR)/ $(foreach op,$(OPERATORS),./$(op)/cmd/$(op)-operator)
	CGO_ENABLED=1 go list -race -test -export $(UNIT_PACKAGES) $(RACE_PACKAGES) >/dev/null

.PHONY: test-race
test-race: build build-race $(TOOLS)/sandbox ## Run the unit tests and a slice of the black-box suite with the race detector; RUN=regexp picks another slice
	assets=$$($(TOOLS)/sandbox binaries) && KUBEBUILDER_ASSETS=$$assets GORACE=atexit_sleep_ms=0 CGO_ENABLED=1 $(GO_TEST) -race -p 4 $(UNIT_PACKAGES)
	KEELSON_E2E_OPERATORS=$(RACE_DIR) CGO_ENABLED=1 $(GO_TEST) -race -count=1 -parallel 2 -run '$(or $(RUN),$(RACE_SLICE))' $(RACE_PACKAGES)

.PHONY: chaos
chaos: build released ## Run the whole search for bugs under faults; SEED and SEQUENCES steer its random part, and COMPAT_DIR adds takeovers
	$(GO_TEST) -count=1 -v -parallel 4 -timeout 4h -run '$(RUN)' ./e2e/chaos -all -seed=$(SEED) -sequences=$(SEQUENCES)
ifdef COMPAT_DIR
	COMPAT_DIR='$(abspath $(COMPAT_DIR))' $(GO_TEST) -count=1 -v -parallel 2 -timeout 1h -run UnderFaults ./e2e/compat -seed=$(SEED) -takeovers=6
endif

# Go fuzzes one target of one package at a time.
FUZZED := shared/decode ssp/internal/rules hco/internal/model/specpatch hco/internal/model/override hco/internal/model/derive hco/internal/model/convert hco/internal/plugin/manifest

.PHONY: fuzz
fuzz: $(FUZZED:%=fuzz/%) ## Fuzz each parser for FUZZ_TIME

fuzz/%: FORCE
	$(GO_TEST) -run '^$$' -fuzz . -fuzztime $(FUZZ_TIME) -fuzzminimizetime 2s ./$*

.PHONY: bench
bench: build released ## Measure memory, writes and times on the sandbox; RUN=regexp picks measurements
	$(GO_TEST) -count=1 -v -parallel 1 -timeout 2h -run '$(RUN)' ./e2e/bench -measure

.PHONY: test-alerts
test-alerts: build ## Test the alerts and the dashboard with promtool and prometheus, which must be on the PATH
	promtool test rules hco/internal/model/monitoring/rules_test.yaml
	$(GO_TEST) -count=1 -run '^TestPrometheus$$' ./e2e/stack -prometheus=prometheus

.PHONY: compat
compat: build ## Check against upstream's field lists, CRDs and renderings, in the folder COMPAT_DIR
	@test -d '$(COMPAT_DIR)' || { echo "Set COMPAT_DIR to the folder that docs/compatibility.md describes."; exit 1; }
	COMPAT_DIR='$(abspath $(COMPAT_DIR))' $(GO_TEST) -count=1 -parallel 2 -run '$(RUN)' $(COMPAT_PACKAGES)

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run golangci-lint, which also enforces the import directions
	$< run $(PACKAGES)

.PHONY: vet
vet: ## Type-check everything, and build each module without the workspace
	go vet $(PACKAGES)
	for module in $(MODULES); do GOWORK=off go -C $$module build ./... || exit; done

.PHONY: verify
verify: generate tidy bundle ## Fail if generated files or go.mod files are not current
	@git diff --exit-code && test -z "$$(git ls-files --others --exclude-standard | tee /dev/stderr)" || \
		{ echo "Not current: commit the result of 'make generate tidy bundle'."; exit 1; }

.PHONY: clean
clean: ## Remove what the build made
	rm -rf bin dist artifacts

include mk/release.mk
include mk/kind.mk
include mk/peers.mk

# Each pinned program has a module of its own, so that none changes another's dependencies.
$(TOOLS)/%: tools/pins/%/go.mod
	GOWORK=off GOBIN=$(TOOLS) go -C $(<D) install tool

$(TOOLS)/sandbox: FORCE
	go build -o $@ ./tools/cmd/sandbox

FORCE:
