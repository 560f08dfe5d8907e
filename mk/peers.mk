##@ Test beside the real KubeVirt and CDI

# The release that the tests upgrade from.
RELEASED_COMMIT  := c37dad0
RELEASED_VERSION := 0.1.0

DISK_REGISTRY_IMAGE = $(IMAGE_REGISTRY)/disk-registry:$(VERSION)

# The sandbox's upgrade test runs these programs, under the manifests beside them.
.PHONY: released
released: bin/released/.$(RELEASED_COMMIT) ## Build the last release from the git history into bin/released

bin/released/.$(RELEASED_COMMIT):
	@git cat-file -e '$(RELEASED_COMMIT)^{commit}' || { echo "The last release is not in this clone: run 'git fetch --unshallow'." >&2; exit 1; }
	rm -rf $(@D)
	mkdir -p $(@D)
	git archive $(RELEASED_COMMIT) | tar -x -C $(@D)
	$(MAKE) -C $(@D) build VERSION=$(RELEASED_VERSION)
	touch $@

.PHONY: e2e-peers-build
e2e-peers-build: e2e-build ## Also build the last release and a small registry, which e2e-peers needs
	rm -rf $(E2E_DIR)/released $(E2E_DIR)/registry
	mkdir -p $(E2E_DIR)/released/source
	git archive $(RELEASED_COMMIT) | tar -x -C $(E2E_DIR)/released/source
	$(MAKE) -C $(E2E_DIR)/released/source dist images VERSION=$(RELEASED_VERSION) PLATFORMS=$(E2E_PLATFORM) RELEASE_FLAGS= DIST_DIR=dist IMAGE_DIR=../images
	cp $(E2E_DIR)/released/source/dist/*.yaml $(E2E_DIR)/released/
	rm -rf $(E2E_DIR)/released/source
	GOOS=linux go build -ldflags '-s -w' -o $(E2E_DIR)/registry/ ./e2e/cmd/disk-registry

.PHONY: e2e-peers-load
e2e-peers-load: ## Load the images of e2e-peers-build into the kind cluster that KIND_CLUSTER_NAME names
	docker build --quiet --tag $(DISK_REGISTRY_IMAGE) --file e2e/cmd/disk-registry/Dockerfile $(E2E_DIR)/registry
	PATH="$$PATH:$(TOOLS)"; kind load docker-image $(DISK_REGISTRY_IMAGE) && \
		for archive in $(KIND_ARCHIVES); do kind load image-archive $$archive || exit; done

.PHONY: e2e-peers
e2e-peers: $(E2E_DIR)/e2e-kind ## Install, use and remove the stack in the cluster of KUBECONFIG, which has the real peers' operators
	cd e2e/peers && KEELSON_E2E_PEERS=$(DISK_REGISTRY_IMAGE) $(CURDIR)/$(E2E_DIR)/tests/peers.test -test.v -test.timeout=90m -test.run='$(RUN)'
