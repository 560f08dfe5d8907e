name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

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
          - name: kind
            targets: e2e-build e2e-kind
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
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
