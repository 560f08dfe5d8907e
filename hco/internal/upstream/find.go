package upstream

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Find reads the Traces once, for a program that watches nothing.
func Find(ctx context.Context, live client.Reader, namespace string) (Traces, error) {
	return (&Watch{live: live, deployment: client.ObjectKey{Namespace: namespace, Name: Operator}}).read(ctx)
}
