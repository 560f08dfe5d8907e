// Package takenover reads the inventory of what a takeover has kept: its backup, and upstream's extras that Keelson does not manage.
//
// None of them has an owner, so only an uninstall deletes them. hco-operator and the plugin both do that from the inventory.
package takenover

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=keelson-takeover,verbs=get;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles;clusterrolebindings,resourceNames=keelson-takeover,verbs=get;delete

const (
	// Name is that of the Secret with the backup, which lists the extras. It is also that of the ClusterRole and its binding,
	// by which the takeover lets hco-operator delete just those.
	Name = "keelson-takeover"
	// BackupKey holds the backup in the Secret.
	BackupKey = "backup.json.gz"
	// KeptAnnotation, set to "true", tells an extra from a user's object that has taken its name.
	KeptAnnotation = "keelson.dev/kept-by-takeover"
)

// maxBackupMiB is far more than a real backup, and far less than a Secret could be made to unpack to.
const maxBackupMiB = 32

// RoleKind is that of the role which gives hco-operator its permission.
var RoleKind = kube.NewKind(rbacv1.SchemeGroupVersion, "ClusterRole")

// Decode unpacks the backup in a Secret.
func Decode(secret *corev1.Secret, into any) error {
	unpacked, err := gzip.NewReader(bytes.NewReader(secret.Data[BackupKey]))
	if err != nil {
		return err
	}
	text, err := io.ReadAll(io.LimitReader(unpacked, maxBackupMiB<<20+1))
	if len(text) > maxBackupMiB<<20 {
		return fmt.Errorf("it unpacks to more than %d MiB", maxBackupMiB)
	}
	return errors.Join(err, json.Unmarshal(text, into))
}

// IsOwnedByCDI reports whether an object still has the owner that a takeover by release 0.2.0 gave it.
func IsOwnedByCDI(obj metav1.Object) bool {
	return slices.ContainsFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind == "CDI" })
}

// IsKept reports whether an object is marked as an extra.
func IsKept(obj metav1.Object) bool { return obj.GetAnnotations()[KeptAnnotation] == "true" }

// Inventory is what there is to delete. Each part is needed to find or delete the one before it.
type Inventory struct {
	Extras, Backup, Permission []client.Object
}

// Read leaves out what the CDI resource still owns, which goes with that. With an error, it returns the extras that it could read.
func Read(ctx context.Context, live client.Reader, namespace string) (Inventory, error) {
	var found Inventory
	for _, kind := range []kube.Kind{RoleKind, kube.ClusterRoleBinding} {
		obj, err := kube.GetMetadata(ctx, live, kind, client.ObjectKey{Name: Name})
		if err != nil {
			return Inventory{}, err
		}
		if obj != nil {
			found.Permission = append(found.Permission, obj)
		}
	}
	secret := &corev1.Secret{}
	exists, err := kube.Get(ctx, live, kube.Secret, client.ObjectKey{Namespace: namespace, Name: Name}, secret)
	if err != nil {
		return Inventory{}, err
	}
	if !exists || IsOwnedByCDI(secret) {
		return found, nil
	}
	var backup struct {
		Extras []*unstructured.Unstructured `json:"extras"`
	}
	if err := Decode(secret, &backup); err != nil {
		return Inventory{}, fmt.Errorf("read the inventory in %s: %w", kube.Name(kube.Secret.Kind, secret), err)
	}
	var errs []error
	for _, listed := range backup.Extras {
		extra, err := kube.GetMetadata(ctx, live, kube.KindOf(listed.GroupVersionKind()), client.ObjectKeyFromObject(listed))
		if extra != nil && IsKept(extra) && !kube.Deleting(extra) {
			found.Extras = append(found.Extras, extra)
		}
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return Inventory{Extras: found.Extras}, err
	}
	found.Backup = []client.Object{secret}
	return found, nil
}

// Remove deletes all that is in the inventory, and reports whether that is done.
func Remove(ctx context.Context, p *pass.Pass, live client.Reader, namespace string) bool {
	found, err := Read(ctx, live, namespace)
	done := p.Check(err)
	for _, obj := range found.Extras {
		done = p.Delete(ctx, obj) && done
	}
	for _, obj := range slices.Concat(found.Backup, found.Permission) {
		done = done && p.Delete(ctx, obj)
	}
	return done
}
