name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-*"]

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      # The chart of the whole stack carries these. Its default is the first of each peer that supports the cluster's Kubernetes.
      KUBEVIRT_MANIFEST: >-
        https://github.com/kubevirt/kubevirt/releases/download/v1.8.4/kubevirt-operator.yaml
        https://github.com/kubevirt/kubevirt/releases/download/v1.9.0/kubevirt-operator.yaml
        https://github.com/kubevirt/kubevirt/releases/download/v1.7.4/kubevirt-operator.yaml
      CDI_MANIFEST: >-
        https://github.com/kubevirt/containerized-data-importer/releases/download/v1.66.1/cdi-operator.yaml
        https://github.com/kubevirt/containerized-data-importer/releases/download/v1.65.0/cdi-operator.yaml
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.work
          cache: false # A release builds only from its sources.
      - name: Name the release
        run: |
          {
            echo "VERSION=${GITHUB_REF_NAME#v}"
            echo "IMAGE_REGISTRY=ghcr.io/${GITHUB_REPOSITORY,,}"
            echo "DIST_URL=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
            echo "RUNBOOK_URL=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/docs/alerts.md"
            echo "PLUGIN_PLATFORMS=darwin/amd64 darwin/arm64"
          } >>"$GITHUB_ENV"
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
      # The files come first, so that no image is published for a release that cannot be built.
      - run: make dist push
      - name: Publish the charts
        run: for chart in dist/*.tgz; do helm push "$chart" "oci://$IMAGE_REGISTRY/charts"; done
      - name: Publish dist/
        working-directory: dist
        # A release has no folders, so v1/ goes as an archive. Unpacked, it matches checksums.txt.
        run: |
          tar --create --gzip --remove-files --file v1.tar.gz v1
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease=${{ contains(github.ref_name, '-') }} ./*
