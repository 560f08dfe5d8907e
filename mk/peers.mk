##@ Test beside the real KubeVirt and CDI

# The releases that the tests upgrade from.
RELEASES     := 0.1.0 0.2.0
COMMIT_0.1.0 := c37dad0
COMMIT_0.2.0 := 94ccd9b

DISK_REGISTRY_IMAGE = $(IMAGE_REGISTRY)/disk-registry:$(VERSION)

# The sandbox's upgrade tests run these programs, under the manifests beside them.
.PHONY: released
released: $(RELEASES:%=bin/released/%/.built) ## Build the earlier releases from the git history into bin/released

bin/released/%/.built:
	@git cat-file -e '$(COMMIT_$*)^{commit}' || { echo "Release $* is not in this clone: run 'git fetch --unshallow'." >&2; exit 1; }
	rm -rf $(@D)
	mkdir -p $(@D)
	git archive $(COMMIT_$*) | tar -x -C $(@D)
	$(MAKE) -C $(@D) build VERSION=$*
	touch $@

.PHONY: e2e-peers-build
e2e-peers-build: e2e-build ## Also build release 0.1.0 and a small registry, which e2e-peers needs
	rm -rf $(E2E_DIR)/released $(E2E_DIR)/registry
	mkdir -p $(E2E_DIR)/released/source
	git archive $(COMMIT_0.1.0) | tar -x -C $(E2E_DIR)/released/source
	$(MAKE) -C $(E2E_DIR)/released/source dist images VERSION=0.1.0 PLATFORMS=$(E2E_PLATFORM) RELEASE_FLAGS= DIST_DIR=dist IMAGE_DIR=../images
	cp $(E2E_DIR)/released/source/dist/*.yaml $(E2E_DIR)/released/
	rm -rf $(E2E_DIR)/released/source
	tar -xzf $(E2E_DIR)/next/kubectl-hco-$(NEXT_VERSION)-$(subst /,-,$(E2E_PLATFORM)).tar.gz -C $(E2E_DIR)/next kubectl-hco
	GOOS=linux go build -ldflags '-s -w' -o $(E2E_DIR)/registry/ ./e2e/cmd/disk-registry

.PHONY: e2e-peers-load
e2e-peers-load: ## Load the images of e2e-peers-build into the kind cluster that KIND_CLUSTER_NAME names
	docker build --quiet --tag $(DISK_REGISTRY_IMAGE) --file e2e/cmd/disk-registry/Dockerfile $(E2E_DIR)/registry
	PATH="$$PATH:$(TOOLS)"; kind load docker-image $(DISK_REGISTRY_IMAGE) && \
		for archive in $(KIND_ARCHIVES); do kind load image-archive $$archive || exit; done

# The tests with booted guests install the peers themselves, and the others need them installed, so a run has one sort.
PEERS_RUN = $(or $(RUN),$(if $(GUEST_IMAGE),^TestGuests))
export GUEST_IMAGE KUBEVIRT_MANIFEST NEXT_KUBEVIRT_MANIFEST CDI_MANIFEST

.PHONY: e2e-peers
e2e-peers: $(E2E_DIR)/e2e-kind ## Install, use and remove the stack beside the real peers, in the cluster of KUBECONFIG; GUEST_IMAGE boots guests
	cd e2e/peers && KEELSON_E2E_PEERS=$(DISK_REGISTRY_IMAGE) $(CURDIR)/$(E2E_DIR)/tests/peers.test -test.v -test.timeout=90m -test.run='$(PEERS_RUN)'
