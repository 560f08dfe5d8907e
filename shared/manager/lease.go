package manager

import (
	"context"
	"os"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

const maxTroubleBytes = 1024

// leaseLock differs from the default lock in recording no event, so that a restart writes nothing but the Lease.
// Each renewal also extends the term, and carries the operator's trouble.
func leaseLock(config *rest.Config, name string, f flags, statusCheck *pass.StatusCheck, term *term) (*resourcelock.LeaseLock, error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.Timeout = f.renewDeadline / 2 // One hung request must leave time for another.
	leases, err := coordination.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return &resourcelock.LeaseLock{
		LeaseMeta:  metav1.ObjectMeta{Namespace: f.namespace, Name: name},
		Client:     leaseClient{leases.Leases(f.namespace), statusCheck, term},
		LockConfig: resourcelock.ResourceLockConfig{Identity: host + "_" + string(uuid.NewUUID())},
	}, nil
}

// leaseClient is the client for the Leases of one namespace.
type leaseClient struct {
	coordination.LeaseInterface
	statusCheck *pass.StatusCheck
	term        *term
}

func (c leaseClient) Leases(string) coordination.LeaseInterface { return c }

func (c leaseClient) Update(ctx context.Context, lease *coordinationv1.Lease, opts metav1.UpdateOptions) (*coordinationv1.Lease, error) {
	delete(lease.Annotations, kube.TroubleAnnotation)
	if err := c.statusCheck.Err(ctx); err != nil {
		metav1.SetMetaDataAnnotation(&lease.ObjectMeta, kube.TroubleAnnotation, conditions.Truncate(err.Error(), maxTroubleBytes))
	}
	return c.term.renew(lease, func() (*coordinationv1.Lease, error) { return c.LeaseInterface.Update(ctx, lease, opts) })
}

func (c leaseClient) Create(ctx context.Context, lease *coordinationv1.Lease, opts metav1.CreateOptions) (*coordinationv1.Lease, error) {
	return c.term.renew(lease, func() (*coordinationv1.Lease, error) { return c.LeaseInterface.Create(ctx, lease, opts) })
}

// dropStaleLease is for an operator without leader election. A Lease from an earlier run would say that it is dead.
func dropStaleLease(ctx context.Context, lock *resourcelock.LeaseLock, retry time.Duration) {
	leases, name := lock.Client.Leases(lock.LeaseMeta.Namespace), lock.LeaseMeta.Name
	err := wait.PollUntilContextCancel(ctx, retry, true, func(ctx context.Context) (bool, error) {
		lease, err := leases.Get(ctx, name, metav1.GetOptions{})
		if err != nil || kube.LeaseIsHeld(lease, time.Now()) {
			return err != nil, err
		}
		// This tells HCO the deletion from a user's, after which the operator would still be dead.
		metav1.SetMetaDataAnnotation(&lease.ObjectMeta, kube.UnneededAnnotation, "true")
		if lease, err = leases.Update(ctx, lease, metav1.UpdateOptions{}); err != nil {
			return false, err
		}
		return true, leases.Delete(ctx, name, *metav1.NewRVDeletionPrecondition(lease.ResourceVersion))
	})
	if client.IgnoreNotFound(err) != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot delete the Lease of an earlier run")
	}
}
