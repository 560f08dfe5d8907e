package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=apps,resources=controllerrevisions,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged

// Limit is how many revisions of each kind are kept.
const Limit = 20

// Store reads the history of a namespace. It returns what to write, so that the operator can do that under its budget.
type Store struct {
	Reader    client.Reader
	Namespace string
}

// entry is a revision as far as its metadata tells.
type entry struct {
	*metav1.PartialObjectMetadata
	kind   string
	number int64
}

func (e entry) isOf(kind string) bool { return strings.EqualFold(e.kind, kind) }

func (e entry) digest() string { return e.Annotations[digestAnnotation] }

// The operator keeps only those with the label in memory.
const (
	labelled   = Label
	unlabelled = "!" + Label
)

// Scope holds all that is read while there is nothing to save.
func Scope(namespace string) cache.Scope {
	return cache.Scope{Kind: Kind, Namespace: namespace, Labels: labelled}
}

// entries returns those that match any of the selectors, the oldest first.
func (s Store) entries(ctx context.Context, selectors ...string) (all []entry, _ error) {
	for _, text := range selectors {
		selector, _ := labels.Parse(text) // It is one of the constants.
		for obj, err := range kube.Each(ctx, s.Reader, Kind, client.InNamespace(s.Namespace), client.MatchingLabelsSelector{Selector: selector}) {
			if err != nil {
				return nil, err
			}
			if kind, number, ok := parseName(obj.Name); ok {
				all = append(all, entry{obj, kind, number})
			}
		}
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Compare(a.number, b.number) })
	return all, nil
}

// read takes a revision that has just been deleted for a damaged one.
func (s Store) read(ctx context.Context, e entry) (Revision, error) {
	stored := &appsv1.ControllerRevision{ObjectMeta: e.ObjectMeta}
	_, err := kube.Get(ctx, s.Reader, Kind, client.ObjectKeyFromObject(e), stored)
	return decode(stored), err
}

// List returns all revisions, the oldest first.
func (s Store) List(ctx context.Context) (List, error) {
	entries, err := s.entries(ctx, labelled, unlabelled)
	if err != nil {
		return nil, err
	}
	list := make(List, len(entries))
	for i, e := range entries {
		if list[i], err = s.read(ctx, e); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// Exists reports whether Keelson has ever saved a revision in the namespace.
func (s Store) Exists(ctx context.Context) (bool, error) {
	entries, err := s.entries(ctx, labelled)
	return len(entries) > 0, err
}

// Has reports whether any revision has the settings of the resource.
func (s Store) Has(ctx context.Context, resource *unstructured.Unstructured) (bool, error) {
	entries, err := s.entries(ctx, labelled)
	digest := Digest(resource)
	return slices.ContainsFunc(entries, func(e entry) bool { return e.isOf(resource.GetKind()) && e.digest() == digest }), err
}

// Addition is what it takes to save a resource's settings.
type Addition struct {
	// Number is that of the revision which holds them, or will.
	Number int64
	// Object is to be created. It is nil if they are the latest of their kind already.
	Object *appsv1.ControllerRevision
	// FollowsDamage is set if the latest revision of their kind cannot be read.
	FollowsDamage bool
}

// Add returns what saves the settings of a resource. Two writers that add at once choose the same name, so one of them fails.
func (s Store) Add(ctx context.Context, resource *unstructured.Unstructured, now time.Time) (Addition, error) {
	addition, err := s.add(ctx, resource, now, labelled)
	if addition.Object == nil {
		return addition, err
	}
	return s.add(ctx, resource, now, labelled, unlabelled) // One that has lost its label still has its number.
}

func (s Store) add(ctx context.Context, resource *unstructured.Unstructured, now time.Time, selectors ...string) (Addition, error) {
	entries, err := s.entries(ctx, selectors...)
	if err != nil {
		return Addition{}, err
	}
	next, previous := Addition{Number: 1}, Revision{}
	if len(entries) > 0 {
		next.Number = entries[len(entries)-1].number + 1
	}
	if ofKind := slices.DeleteFunc(entries, func(e entry) bool { return !e.isOf(resource.GetKind()) }); len(ofKind) > 0 {
		latest := ofKind[len(ofKind)-1]
		if previous, err = s.read(ctx, latest); err != nil {
			return Addition{}, err
		}
		next.FollowsDamage = previous.Settings == nil
		// The annotation counts too, or settings that are not stored to the letter would be saved again for ever.
		if !next.FollowsDamage && (latest.digest() == Digest(resource) || previous.Holds(resource)) {
			return Addition{Number: latest.number}, nil
		}
	}
	next.Object = encode(Revision{
		Number: next.Number, Author: authorOf(resource, previous, now), ManagedBy: gitops.Installer(resource), Settings: SettingsOf(resource),
	}, s.Namespace)
	return next, nil
}

// Save is for the plugin, before it replaces or deletes a HyperConverged that hco-operator may not have seen.
func Save(ctx context.Context, c client.Client, hc *unstructured.Unstructured) error {
	err := retry.OnError(retry.DefaultRetry, apierrors.IsAlreadyExists, func() error {
		addition, err := Store{Reader: c, Namespace: hc.GetNamespace()}.Add(ctx, hc, time.Now())
		if addition.Object == nil {
			return err
		}
		return c.Create(ctx, addition.Object)
	})
	if err == nil || IsSkipped(hc) {
		return nil
	}
	return fmt.Errorf("the settings that are in force cannot be saved (%w); %s", err, health.SkipHint)
}

// IsSkipped reports whether the user has asked to go on although settings cannot be saved.
func IsSkipped(hc metav1.Object) bool {
	return hc.GetAnnotations()[hcov1.AnnotationSkipHistory] == "true"
}

// Surplus returns the revisions that are beyond the limit.
func (s Store) Surplus(ctx context.Context) (surplus []client.Object, _ error) {
	entries, err := s.entries(ctx, labelled)
	byKind := map[string][]entry{}
	for _, e := range entries {
		if kube.Deleting(e) {
			continue
		}
		byKind[e.kind] = append(byKind[e.kind], e)
		if kept := byKind[e.kind]; len(kept) > Limit {
			i := leastMissed(kept)
			surplus = append(surplus, kept[i].PartialObjectMetadata)
			byKind[e.kind] = slices.Delete(kept, i, i+1)
		}
	}
	return surplus, err
}

// leastMissed picks the oldest revision that a later one repeats, or else the oldest.
// So two writers that keep undoing each other do not push out all that came before.
func leastMissed(entries []entry) int {
	for i, e := range entries {
		if e.digest() != "" && slices.ContainsFunc(entries[i+1:], func(later entry) bool { return later.digest() == e.digest() }) {
			return i
		}
	}
	return 0
}
