module keelson.dev/e2e

go 1.26.3

require (
	github.com/go-logr/logr v1.4.4
	github.com/stretchr/testify v1.12.1
	go.uber.org/zap v1.28.0
	k8s.io/api v0.37.2
	k8s.io/apiextensions-apiserver v0.37.2
	k8s.io/apimachinery v0.37.2
	k8s.io/client-go v0.37.2
	sigs.k8s.io/controller-runtime v0.25.3
)

require keelson.dev/shared v0.0.0

replace keelson.dev/shared => ../shared

require keelson.dev/cdi v0.0.0

replace keelson.dev/cdi => ../cdi

require keelson.dev/ssp v0.0.0

replace keelson.dev/ssp => ../ssp

require keelson.dev/hco v0.0.0

replace keelson.dev/hco => ../hco

require (
	keelson.dev/tools v0.0.0
	sigs.k8s.io/yaml v1.6.0
)

require (
	github.com/go-bindata/go-bindata/v3 v3.1.3 // indirect
	github.com/kisielk/errcheck v1.8.0 // indirect
	github.com/operator-framework/api v0.47.1 // indirect
	golang.org/x/lint v0.0.0-20241112194109-818c5a804067 // indirect
	golang.org/x/mod v0.41.0 // indirect
	golang.org/x/sync v0.24.0 // indirect
	golang.org/x/tools v0.51.0 // indirect
)

replace keelson.dev/tools => ../tools
