package chaos

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// filled is an import that holds data. When it may go follows from the steps alone, and not from what SSP writes on it.
type filled struct {
	claim *corev1.PersistentVolumeClaim
	// since is where the audit log begins to matter.
	since harness.Mark
	// kept means that the policy All has been in force for it.
	kept bool
	// unwanted is the first moment since the last judgement at which nothing asked for it. It is zero if there was none.
	unwanted time.Time
}

// images holds those that must not be lost, by name.
type images map[string]*filled

// follow notes that a spec which serves these imports has no use for the others.
func (all images) follow(served []string) {
	for name := range all {
		if !slices.Contains(served, name) {
			all.unwant(name)
		}
	}
}

func (all images) unwant(name string) {
	if image := all[name]; image != nil && image.unwanted.IsZero() {
		image.unwanted = time.Now()
	}
}

func imageOf(importName string) string { return workloads.DataSourceOf(claimNamed(importName)) }

func claimNamed(name string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: the.GoldenObject(name)}
}

// importImages plays the importer for what the spec asks for and does not have.
func (s *search) importImages() {
	for _, name := range specs[s.spec].serves {
		if s.images[name] != nil {
			continue
		}
		claim := claimNamed(name)
		s.must(func() error { return s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(claim), claim) })
		s.Populate(claim)
		s.must(func() error { return s.serves(name) })
		s.Settle()
		s.images[name] = &filled{claim: claim, since: s.Mark(), kept: s.spec == retainingSpec}
	}
}

// checkImages fails for one that has gone before its time, and forgets those that have gone after it.
func (s *search) checkImages() error {
	for name, image := range s.images {
		lost := s.intact(image.claim)
		if lost == nil {
			continue
		}
		if why := s.whyTooEarly(image); why != "" {
			return fmt.Errorf("%w, although %s", lost, why)
		}
		delete(s.images, name)
	}
	return nil
}

func (s *search) whyTooEarly(image *filled) string {
	deletions := s.WritesSince(image.since).Where(func(e harness.Entry) bool {
		return e.Verb == "delete" && e.Name == image.claim.Name && !strings.Contains(e.URI, "dryRun")
	})
	switch {
	case image.kept:
		return "it was to be kept"
	case image.unwanted.IsZero():
		return "it has been wanted all along"
	case len(deletions) == 0:
		return "no operator has deleted it"
	case deletions[0].Time.Sub(image.unwanted) < s.gracePeriod():
		return fmt.Sprintf("it had been unwanted for only %s", deletions[0].Time.Sub(image.unwanted))
	}
	return ""
}

// settleImages starts the next sequence from a stack that has caught up with its spec.
func (s *search) settleImages() {
	for name, image := range s.images {
		if slices.Contains(specs[s.spec].serves, name) {
			image.unwanted = time.Time{}
			image.kept = image.kept || s.spec == retainingSpec
		}
	}
}

// imagesAreInPlace expects those that the spec asks for to serve. Under a short grace period, the retired ones must go too.
func (s *search) imagesAreInPlace() error {
	for _, name := range specs[s.spec].serves {
		if s.images[name] == nil {
			continue
		}
		if err := s.serves(name); err != nil {
			return err
		}
	}
	var claims corev1.PersistentVolumeClaimList
	if err := s.Client.List(s.t.Context(), &claims, client.InNamespace(sspv1.GoldenImagesNamespace)); err != nil {
		return err
	}
	for _, claim := range claims.Items {
		_, isRetired := retention.Deadline(&claim)
		isDue := s.shortGrace || slices.Contains(specs[s.spec].serves, claim.Name)
		if isRetired && isDue && !strings.Contains(claim.Name, usersPrefix) {
			return fmt.Errorf("%s is still retired", kube.Name("claim", &claim))
		}
	}
	return nil
}

// serves fails unless a machine could be cloned from the import.
func (s *search) serves(name string) error {
	source := the.DataSource(imageOf(name))
	if err := s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(source), source); err != nil {
		return err
	}
	if claim := source.Spec.Source.PVC; claim == nil || claim.Name != name || !conditions.IsTrue(source.Status.Conditions, cdiv1.ConditionReady) {
		return fmt.Errorf("%s is not served: %+v", name, source.Status.Conditions)
	}
	return nil
}
