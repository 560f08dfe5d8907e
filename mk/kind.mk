##@ Test on kind

E2E_DIR      := bin/e2e
E2E_PLATFORM  = linux/$(shell go env GOARCH)

# The same as harness.NextVersion.
NEXT_VERSION := 99.0.0

# What to load into the node. Add to it any other image archive that a test needs.
KIND_ARCHIVES += $(wildcard $(E2E_DIR)/*/images/*.tar)

# The tests that only kind can run, and one scenario of each founding failure.
KIND_CORE := TestKind|TestLabelLoop/share|TestSilentAfterRedeploy/terminating|TestDeletionHangs/outlives
KIND_CORE := $(KIND_CORE)|TestReadyWhileFailing|TestStuckInstalling/refused

# The pinned kind is for those who have none.
E2E_KIND = PATH="$$PATH:$(TOOLS)" $(E2E_DIR)/e2e-kind $(if $(filter-out 0,$(KEEP_CLUSTER)),-keep)

# Without RELEASE_FLAGS, a release shares the build cache of 'make build'.
define e2e-release
rm -rf $(E2E_DIR)/$(1)
$(MAKE) dist images VERSION=$(2) PLATFORMS=$(E2E_PLATFORM) RELEASE_FLAGS= DIST_DIR=$(E2E_DIR)/$(1) IMAGE_DIR=$(E2E_DIR)/$(1)/images \
	KUBEVIRT_MANIFEST='$(KUBEVIRT_MANIFEST) $(NEXT_KUBEVIRT_MANIFEST)'
endef

.PHONY: e2e-build
e2e-build: e2e-build-tests $(TOOLS)/kind $(TOOLS)/sandbox ## Download and compile all that e2e-kind needs
	$(TOOLS)/sandbox helm
	$(call e2e-release,current,$(VERSION))
	$(call e2e-release,next,$(NEXT_VERSION))

.PHONY: e2e-build-tests
e2e-build-tests: ## Compile only the tests again
	go build -ldflags '$(LDFLAGS)' -o $(E2E_DIR)/ ./e2e/cmd/e2e-kind ./hco/cmd/kubectl-hco
	$(GO_TEST) -c -ldflags '-s -w' -o $(E2E_DIR)/tests/ ./e2e/...

.PHONY: e2e-kind
e2e-kind: $(E2E_DIR)/e2e-kind ## Run the black-box suite on a new kind cluster; RUN=regexp picks tests, KEEP_CLUSTER=1 keeps it
	$(E2E_KIND) -run '$(RUN)' $(KIND_ARCHIVES)

.PHONY: e2e-kind-core
e2e-kind-core: RUN = $(KIND_CORE)
e2e-kind-core: e2e-kind ## The same, with only the tests that need kind and a scenario of each founding failure

.PHONY: e2e-kind-delete
e2e-kind-delete: $(E2E_DIR)/e2e-kind ## Delete the cluster that KEEP_CLUSTER=1 kept
	$(E2E_KIND) -delete

$(E2E_DIR)/e2e-kind:
	@echo "Run 'make e2e-build' first." >&2; exit 1
