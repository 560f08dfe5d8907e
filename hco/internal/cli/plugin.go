package cli

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

const (
	fieldManager = "kubectl-hco"
	// requestTimeout stands in for kubectl's default, which is to wait for ever.
	requestTimeout = 20 * time.Second
)

// plugin is what all commands share.
type plugin struct {
	genericiooptions.IOStreams
	flags *genericclioptions.ConfigFlags
}

// namespace ignores the context's own, which is where the user works and not where the operators run.
func (p *plugin) namespace() string { return cmp.Or(*p.flags.Namespace, kube.DefaultNamespace) }

// connect returns a client that knows Kubernetes' own types. It makes no request.
func (p *plugin) connect() (client.Client, error) {
	config, err := p.config()
	if err != nil {
		return nil, err
	}
	c, err := client.New(config, client.Options{FieldOwner: fieldManager})
	if err != nil {
		return nil, unreachable(err)
	}
	return c, nil
}

func (p *plugin) config() (*rest.Config, error) {
	config, err := p.flags.ToRESTConfig()
	if err != nil {
		return nil, unreachable(err)
	}
	config.Timeout = cmp.Or(config.Timeout, requestTimeout)
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	return config, nil
}

func unreachable(err error) error {
	return exit{status: exitUnreachable, cause: fmt.Errorf("cannot ask the cluster: %w", err)}
}
