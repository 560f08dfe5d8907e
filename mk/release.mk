##@ Release

IMAGE_REGISTRY ?= localhost/keelson
PLATFORMS      ?= linux/amd64 linux/arm64
RELEASE_FLAGS  ?= -trimpath
IMAGE_DIR      ?= bin/images/$(VERSION)
DIST_DIR       ?= dist
BUNDLE_DIR     ?= bundle
BUNDLE_IMAGE   ?= $(IMAGE_REGISTRY)/bundle:$(VERSION)

# Only ssp-operator has this variable: it deploys its own image as the template validator.
LDFLAGS += -X main.image=$(IMAGE_REGISTRY)/ssp-operator:$(VERSION)
# The plugin installs the operators from there.
LDFLAGS += -X keelson.dev/hco/internal/plugin/install.defaultRegistry=$(IMAGE_REGISTRY)

# The alerts link to this page. Set it to where you publish docs/alerts.md.
ifdef RUNBOOK_URL
LDFLAGS += -X keelson.dev/hco/internal/model/monitoring.runbookURL=$(RUNBOOK_URL)
endif

RELEASE_ARGS = -version '$(VERSION)' -registry '$(IMAGE_REGISTRY)'
COMPILE_ARGS = -platforms '$(PLATFORMS)' -- $(RELEASE_FLAGS) -ldflags '$(LDFLAGS)'

.PHONY: images
images: $(TOOLS)/release ## Write an image archive for each operator and platform into IMAGE_DIR
	$< images $(RELEASE_ARGS) -dir '$(IMAGE_DIR)' $(COMPILE_ARGS)

.PHONY: push
push: $(TOOLS)/release ## Publish multi-architecture images to IMAGE_REGISTRY
	$< push $(RELEASE_ARGS) $(COMPILE_ARGS)

.PHONY: dist
dist: $(TOOLS)/release ## Write manifests, the Helm chart, binaries, the krew manifest, OLM bundles, the dashboard and checksums into DIST_DIR; KUBEVIRT_MANIFEST and CDI_MANIFEST add the chart of the whole stack
	$< dist $(RELEASE_ARGS) -dir '$(DIST_DIR)' -url '$(DIST_URL)' -plugin-platforms '$(PLUGIN_PLATFORMS)' \
		-kubevirt-manifests '$(KUBEVIRT_MANIFEST)' -cdi-manifests '$(CDI_MANIFEST)' $(COMPILE_ARGS)

.PHONY: bundle
bundle: $(TOOLS)/release ## Regenerate the OLM bundle in bundle/
	$< bundle $(RELEASE_ARGS) -dir bundle

.PHONY: bundle-validate
bundle-validate: $(TOOLS)/release ## Check bundle/ with the validators of the Operator Framework
	$< bundle-validate -dir bundle

.PHONY: catalog
catalog: $(TOOLS)/release ## Write a file-based catalog that offers BUNDLE_DIR as BUNDLE_IMAGE into DIST_DIR/catalog
	$< catalog -bundle '$(BUNDLE_DIR)' -bundle-image '$(BUNDLE_IMAGE)' -dir '$(DIST_DIR)/catalog'

$(TOOLS)/release: FORCE
	go build -o $@ ./tools/cmd/release
