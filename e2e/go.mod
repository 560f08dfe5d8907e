module keelson.dev/e2e

go 1.26.0

require (
	github.com/go-logr/logr v1.4.3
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

replace keelson.dev/tools => ../tools
