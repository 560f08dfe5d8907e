package manager

import (
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// DefaultNamespace forwards to [kube.DefaultNamespace].
const DefaultNamespace = kube.DefaultNamespace

// Requeue forwards to [pass.Requeue].
type Requeue = pass.Requeue

// EnqueueSelf forwards to [pass.EnqueueSelf].
func EnqueueSelf() handler.EventHandler { return pass.EnqueueSelf() }

// Retry returns what Reconcile should return for a single error, which may be nil.
func Retry(err error) (reconcile.Result, error) {
	var r Requeue
	r.OnError(err)
	return r.Result()
}
