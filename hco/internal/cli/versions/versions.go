// Package versions says which versions of the stack's parts run, and which of them do not fit together.
package versions

import (
	"context"

	"k8s.io/client-go/discovery"
)

// Kubernetes returns the API server's version. Anyone may ask for it, so an error means that the cluster cannot be asked.
func Kubernetes(ctx context.Context, server discovery.ServerVersionInterface) (string, error) {
	info, err := discovery.ToServerVersionInterfaceWithContext(server).ServerVersionWithContext(ctx)
	if err != nil {
		return "", err
	}
	return info.GitVersion, nil
}
