name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call: # The release workflow runs all of this first.

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  RELEASES_URL: https://github.com/kubevirt
  # KubeVirt supports the three minors of Kubernetes that were out at its release. 1.34 is the one that 1.7, 1.8 and 1.9 share.
  PEERS_NODE_IMAGE: kindest/node:v1.34.3

jobs:
  make:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: checks
            targets: verify vet lint bundle-validate test-alerts
          - name: sandbox
            targets: test
          - name: long
            targets: test-long
          - name: race
            targets: test-race
          - name: kind
            targets: e2e-build e2e-kind
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade tests build the earlier releases. The other jobs show that a shallow clone is enough for them.
          fetch-depth: ${{ matrix.name == 'long' && '0' || '1' }}
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.work
          cache-dependency-path: "**/go.sum"
      - if: matrix.name == 'checks'
        run: sudo apt-get update && sudo apt-get install -y prometheus
      - run: make ${{ matrix.targets }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-${{ matrix.name }}
          path: artifacts/
          if-no-files-found: ignore

  peers:
    name: KubeVirt ${{ matrix.kubevirt }}, CDI ${{ matrix.cdi }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        kubevirt: [v1.7.4, v1.8.4, v1.9.0]
        cdi: [v1.65.0, stub]
        include:
          - {kubevirt: v1.9.0, cdi: v1.66.1}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0 # The tests build an earlier release.
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.work
          cache-dependency-path: "**/go.sum"
      - run: make e2e-peers-build
      - run: bin/tools/kind create cluster --image "$PEERS_NODE_IMAGE" --wait 3m
      - run: kubectl apply -f "$RELEASES_URL/kubevirt/releases/download/${{ matrix.kubevirt }}/kubevirt-operator.yaml"
      - if: matrix.cdi != 'stub'
        run: kubectl apply -f "$RELEASES_URL/containerized-data-importer/releases/download/${{ matrix.cdi }}/cdi-operator.yaml"
      - run: PATH="$PWD/bin/tools:$PATH" make e2e-peers-load e2e-peers
      - if: failure()
        run: bin/tools/kind export logs artifacts
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-kubevirt-${{ matrix.kubevirt }}-cdi-${{ matrix.cdi }}
          path: artifacts/

  guests:
    name: ${{ matrix.test }}, from KubeVirt ${{ matrix.from }} to ${{ matrix.to }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - {test: TestGuests, from: v1.7.4, to: v1.8.4}
          - {test: TestGuests, from: v1.8.4, to: v1.9.0}
          - {test: TestChart, from: v1.8.4, to: v1.9.0}
    steps:
      - name: Name the peers' manifests
        run: |
          {
            echo "KUBEVIRT_MANIFEST=$RELEASES_URL/kubevirt/releases/download/${{ matrix.from }}/kubevirt-operator.yaml"
            echo "NEXT_KUBEVIRT_MANIFEST=$RELEASES_URL/kubevirt/releases/download/${{ matrix.to }}/kubevirt-operator.yaml"
            echo "CDI_MANIFEST=$RELEASES_URL/containerized-data-importer/releases/download/v1.65.0/cdi-operator.yaml"
          } >>"$GITHUB_ENV"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0 # The build includes an earlier release.
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.work
          cache-dependency-path: "**/go.sum"
      - run: make e2e-peers-build
      - name: Make room for two nodes
        run: |
          sudo sysctl fs.inotify.max_user_instances=1024 fs.inotify.max_user_watches=524288
          go clean -cache
          sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: bin/tools/kind create cluster --config e2e/peers/kind.yaml --image "$PEERS_NODE_IMAGE" --wait 3m
      - run: kubectl taint node kind-control-plane node-role.kubernetes.io/control-plane-
      - run: make e2e-peers-load e2e-peers RUN=${{ matrix.test }} GUEST_IMAGE=quay.io/kubevirt/cirros-container-disk-demo:v1.8.4
      - if: failure()
        run: bin/tools/kind export logs artifacts
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-${{ matrix.test }}-${{ matrix.from }}
          path: artifacts/
