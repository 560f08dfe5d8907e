package install

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

// FieldManager is the plugin's.
const FieldManager = "kubectl-hco"

// appliers are the field managers that stand for a user's file: the plugin, and 'kubectl apply' on the client and on the server.
var appliers = sets.New(FieldManager, "kubectl-client-side-apply", "kubectl-last-applied", "kubectl")

// applySettings applies a HyperConverged so that the plugin and 'kubectl apply' can take turns: each removes what the other
// has set and the file no longer has. What was set in any other way, such as by 'kubectl edit', stays.
func applySettings(ctx context.Context, c client.Client, wanted *unstructured.Unstructured) error {
	live := kube.KindOf(wanted.GroupVersionKind()).Empty()
	err := c.Get(ctx, client.ObjectKeyFromObject(wanted), live)
	if err == nil {
		err = history.Save(ctx, c, live)
	}
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	// Owners in different API versions cannot be merged, so each version takes an apply of its own.
	for i, version := range appliedVersions(live) {
		if i > 0 {
			if err := plan.Apply(wanted).Send(ctx, c); err != nil {
				return err
			}
		}
		takeOver := func(hc *unstructured.Unstructured) error { return takeOverFields(hc, version) }
		if err := editOwners(ctx, c, wanted, takeOver); err != nil {
			return err
		}
	}
	if err := plan.Apply(wanted).Send(ctx, c); err != nil {
		return err
	}
	return editOwners(ctx, c, wanted, offerFields)
}

func isApplier(entry metav1.ManagedFieldsEntry) bool {
	return appliers.Has(entry.Manager) && entry.Subresource == ""
}

func isOurApply(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == FieldManager && entry.Operation == metav1.ManagedFieldsOperationApply
}

// appliedVersions returns those in which files have been applied. That of the plugin's own apply comes first, since each round replaces it.
func appliedVersions(hc metav1.Object) (versions []string) {
	entries := hc.GetManagedFields()
	if i := slices.IndexFunc(entries, isOurApply); i >= 0 {
		versions = []string{entries[i].APIVersion}
	}
	for _, entry := range entries {
		if isApplier(entry) && !slices.Contains(versions, entry.APIVersion) {
			versions = append(versions, entry.APIVersion)
		}
	}
	return versions
}

// takeOverFields makes the plugin's apply the one owner of what the appliers own in a version.
func takeOverFields(hc *unstructured.Unstructured, version string) error {
	var taken, others []metav1.ManagedFieldsEntry
	for _, entry := range hc.GetManagedFields() {
		switch {
		case isApplier(entry) && entry.APIVersion == version:
			if !isOurApply(entry) {
				entry.Operation = metav1.ManagedFieldsOperationUpdate // csaupgrade merges no other.
			}
			taken = append(taken, entry)
		case !isOurApply(entry): // That of an earlier round holds only what the next apply sets again.
			others = append(others, entry)
		}
	}
	hc.SetManagedFields(taken)
	err := csaupgrade.UpgradeManagedFields(hc, appliers, FieldManager)
	hc.SetManagedFields(append(others, hc.GetManagedFields()...))
	return err
}

// offerFields records the plugin's apply as an update. 'kubectl apply --server-side' takes over from
// whoever has written the last-applied annotation by an update, and from nobody else.
func offerFields(hc *unstructured.Unstructured) error {
	entries := hc.GetManagedFields()
	if i := slices.IndexFunc(entries, isOurApply); i >= 0 {
		entries[i].Operation = metav1.ManagedFieldsOperationUpdate
	}
	hc.SetManagedFields(entries)
	return nil
}

// editOwners changes the managed fields of a HyperConverged under a lock, which the operator's reports often break.
func editOwners(ctx context.Context, c client.Client, named *unstructured.Unstructured, edit func(*unstructured.Unstructured) error) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live := kube.KindOf(named.GroupVersionKind()).Empty()
		if err := c.Get(ctx, client.ObjectKeyFromObject(named), live); err != nil {
			return err
		}
		edited := live.DeepCopy()
		if err := edit(edited); err != nil {
			return err
		}
		return c.Patch(ctx, edited, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
	})
}
