version: "2"

run:
  relative-path-mode: cfg

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # The import directions of docs/architecture.md. Go itself keeps each operator's internal/ private.
    depguard:
      rules:
        shared:
          files: ["${config-path}/shared/**"]
          list-mode: lax
          deny: [{pkg: keelson.dev/, desc: shared imports nothing else of ours}]
          allow: [keelson.dev/shared/]
        cdi:
          files: ["${config-path}/cdi/**"]
          list-mode: lax
          deny: [{pkg: keelson.dev/, desc: cdi imports only shared}]
          allow: [keelson.dev/shared/, keelson.dev/cdi/]
        ssp:
          files: ["${config-path}/ssp/**"]
          list-mode: lax
          deny: [{pkg: keelson.dev/, desc: ssp imports only shared and the CDI API}]
          allow: [keelson.dev/shared/, keelson.dev/cdi/api/, keelson.dev/ssp/]
        hco:
          files: ["${config-path}/hco/**"]
          list-mode: lax
          deny: [{pkg: keelson.dev/, desc: "hco imports only shared, the APIs, and the manifests that its plugin installs"}]
          allow: [keelson.dev/shared/, keelson.dev/cdi/api/, keelson.dev/ssp/api/, keelson.dev/cdi/config, keelson.dev/ssp/config, keelson.dev/hco/]
        model:
          files: ["${config-path}/hco/internal/model/**"]
          list-mode: lax
          deny:
            - {pkg: keelson.dev/hco/internal/, desc: model imports no other room}
            - {pkg: keelson.dev/shared/cache, desc: model has no client}
            - {pkg: keelson.dev/shared/pass, desc: model has no client}
            - {pkg: sigs.k8s.io/controller-runtime/pkg/client, desc: model has no client}
            - {pkg: k8s.io/client-go/, desc: model has no client}
          allow: [keelson.dev/hco/internal/model/]
        cluster:
          files: ["${config-path}/hco/internal/cluster/**"]
          list-mode: lax
          deny:
            - {pkg: keelson.dev/hco/internal/plan, desc: cluster imports only model}
            - {pkg: keelson.dev/hco/internal/operator, desc: cluster imports only model}
            - {pkg: keelson.dev/hco/internal/plugin, desc: cluster imports only model}
        plan:
          files: ["${config-path}/hco/internal/plan/**"]
          list-mode: lax
          deny:
            - {pkg: keelson.dev/hco/internal/operator, desc: plan imports only cluster and model}
            - {pkg: keelson.dev/hco/internal/plugin, desc: plan imports only cluster and model}
        operator:
          files: ["${config-path}/hco/internal/operator/**"]
          list-mode: lax
          deny: [{pkg: keelson.dev/hco/internal/plugin, desc: the operator does not import the plugin}]
        plugin:
          files: ["${config-path}/hco/internal/plugin/**"]
          list-mode: lax
          deny: [{pkg: keelson.dev/hco/internal/operator, desc: the plugin does not import the operator}]
        one-cache:
          list-mode: lax
          deny: [{pkg: sigs.k8s.io/controller-runtime/pkg/cache, desc: the operators watch through keelson.dev/shared/cache}]
        tools:
          files: ["${config-path}/tools/**"]
          list-mode: lax
          deny: [{pkg: keelson.dev/, desc: tools import only shared and the APIs}]
          allow: [keelson.dev/shared/, keelson.dev/cdi/api/, keelson.dev/ssp/api/, keelson.dev/hco/api/, keelson.dev/tools/]
        e2e:
          files: ["${config-path}/e2e/**"]
          list-mode: lax
          deny: [{pkg: keelson.dev/, desc: "the suite is black-box: it imports only shared, the APIs and the sandbox"}]
          allow: [keelson.dev/shared/, keelson.dev/cdi/api/, keelson.dev/ssp/api/, keelson.dev/hco/api/, keelson.dev/tools/sandbox, keelson.dev/e2e/]
        no-fakes:
          list-mode: lax
          deny: [{pkg: sigs.k8s.io/controller-runtime/pkg/client/fake, desc: test against a real API server}]
    forbidigo:
      forbid: [{pattern: '^time\.(Now|Since|Until|Sleep)$', msg: model has no clock}]
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T"}]
        - name: dot-imports
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: superfluous-else
        - name: unused-parameter
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path-except: ^hco/internal/model/}
      - {linters: [forbidigo], path: _test\.go$}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [keelson.dev]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
