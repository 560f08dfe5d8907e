package chaos

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const (
	// maxWritesInAFight is far more than the write budget allows, with restarts, and far less than no budget would.
	maxWritesInAFight = 25
	// maxCreationsInAFight is for each life of a process. With no budget, even one that is short of CPU makes more.
	maxCreationsInAFight = 7
	// slowestRival is the longest that a fight stays named after its end.
	slowestRival = 3 * time.Minute
)

// judge lets the faults run out, and then asks one oracle for each promise. None looks inside an operator.
func (s *search) judge() {
	s.must(func() error {
		if len(s.due) > 0 {
			return errors.New("a fault has not ended")
		}
		return nil
	})
	s.neverWedges()
	s.neverLoops()
	s.AssertHonest()
	s.losesNothing()
	s.guardMayBeDown = false
}

// neverWedges expects the state that the spec leads to undisturbed.
func (s *search) neverWedges() {
	// Two fights in a row look like one slow rival, who is named for three times the gap between them.
	for deadline := time.Now().Add(slowestRival); s.await(s.convergedOrLost) != nil; {
		if !s.isContested() || time.Now().After(deadline) {
			require.NoError(s.t, s.convergedOrLost())
		}
	}
	for _, proxy := range s.proxies {
		proxy.OnWrite(nil) // A fault may still be waiting for its write.
	}
	s.must(func() error {
		if err := s.convergedOrLost(); err != nil {
			return err
		}
		s.Settle()
		return s.convergedOrLost()
	})
}

func (s *search) isContested() bool {
	hc := s.Unstructured(the.HyperConverged())
	return s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(hc), hc) == nil && conditions.IsTrue(conditions.Of(hc), conditions.OwnershipContested)
}

// convergedOrLost leaves a loss to its own oracle, which names it better.
func (s *search) convergedOrLost() error {
	require.NoError(s.t, s.checkImages())
	if s.isCDIBlocked() { // It was deleted while the guard was down, and waits for an administrator.
		s.followAdvice()
	}
	return s.converged()
}

func (s *search) isCDIBlocked() bool {
	cdi := s.Unstructured(the.CDI())
	return s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(cdi), cdi) == nil &&
		conditions.Find(conditions.Of(cdi), conditions.Degraded).Reason == hcov1.ReasonUninstallBlocked
}

func (s *search) converged() error {
	got, err := s.current()
	if err == nil {
		err = s.imagesAreInPlace()
	}
	// An image that is retired or kept still has its DataSource.
	maps.DeleteFunc(got, func(name, text string) bool {
		return s.wanted[s.spec][name] == "" && strings.HasPrefix(name, "DataSource ") && strings.Contains(text, workloads.ImageLabel)
	})
	return cmp.Or(err, got.differenceFrom(s.wanted[s.spec]))
}

// neverLoops expects few writes while a rival was at work, and none at all in one more pass.
func (s *search) neverLoops() {
	for _, f := range s.fights {
		writes := s.WritesSince(f.mark).Where(func(e harness.Entry) bool {
			return e.Name == f.over.GetName() && e.Resource == f.resource && e.Subresource == "" && e.Time.Before(f.end)
		})
		assert.LessOrEqual(s.t, len(writes), maxWritesInAFight, writes)
		for _, op := range harness.Operators {
			assert.LessOrEqual(s.t, len(writes.By(op).Creations()), maxCreationsInAFight*(1+s.starts-f.starts), writes)
		}
	}
	s.fights = nil

	mark, nudge := s.Mark(), s.nudge()
	for _, obj := range []client.Object{the.HyperConverged(), the.SSP(), the.CDI()} {
		s.must(func() error { return s.Client.Patch(s.t.Context(), obj, nudge) })
	}
	s.AssertQuietSince(mark)
}

// losesNothing expects all that is a user's, each image until its deadline, and every setting.
func (s *search) losesNothing() {
	s.kept = slices.DeleteFunc(s.kept, func(obj client.Object) bool {
		return slices.Contains(s.givenUp, obj.GetObjectKind().GroupVersionKind().Group) && s.intact(obj) != nil
	})
	s.givenUp = nil
	assert.NoError(s.t, s.intact(s.kept...), "a user's object")
	assert.NoError(s.t, s.checkImages())
	s.settleImages()
	s.noteSettings()
	assert.NoError(s.t, s.checkSettings())
}

// ledger is what must not be lost.
type ledger struct {
	kept     []client.Object
	images   images
	settings []setting
	// mayBeRetained means that a spec has asked to keep an image since the last install, however briefly.
	mayBeRetained bool
	// givenUp lists the API groups whose CRDs a step of this sequence has removed, or has asked to have removed.
	givenUp []string
}

func (s *search) undisturbedState() state {
	s.must(func() error { _, err := s.healthy(); return err })
	s.Settle()
	got, err := s.current()
	require.NoError(s.t, err)
	return got
}

func (s *search) current() (state, error) {
	version, err := s.healthy()
	if err != nil {
		return nil, err
	}
	return s.observe(version, withoutHistory)
}

// withoutHistory leaves out what, by design, depends on the way by which a stack has come to its spec.
func withoutHistory(obj *unstructured.Unstructured) (counts bool) {
	if strings.Contains(obj.GetName(), usersPrefix) || obj.GetNamespace() == tenantNamespace {
		return false
	}
	unstructured.RemoveNestedField(obj.Object, "spec", addedDefault)
	if arch := obj.GetLabels()[sspv1.LabelArchitecture]; obj.GetKind() == "DataSource" && !strings.HasSuffix(obj.GetName(), "-"+arch) {
		// CDI has copied these while the image moved to its architecture's DataSource, and never removes a label.
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", sspv1.LabelArchitecture)
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", "cdi.kubevirt.io/storage.import.datasource-name")
	}
	if obj.GetName() == "centos-stream10" { // CDI makes this DataSource, unless SSP has made it as an alias before.
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", ownership.OwnerLabel)
	}
	switch kind := obj.GetKind(); {
	case kind == "PersistentVolumeClaim", kind == "DataVolume", kind == "DataSource" && isOfOurImages(obj.GetName()):
		return false // The ledger has the images.
	case kind == "DataImportCron":
		delete(obj.Object, "status")
		unstructured.RemoveNestedField(obj.Object, "spec", "garbageCollect") // It is off beside a kept import.
	case kind == "HyperConverged": // Its spec is the input, and the conversion spells that out.
		delete(obj.Object, "spec")
	case kind == "KubeVirt", kind == "CDI": // A peer keeps the version that it was made with.
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", ownership.VersionLabel)
		unstructured.RemoveNestedField(obj.Object, "spec", "productVersion")
	case kind == "DataSource" && obj.GetLabels()[cdiv1.LabelDataImportCron] != "": // SSP has handed it over as it was.
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", ownership.NameLabel)
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", ownership.VersionLabel)
		delete(obj.Object, "spec")
	}
	return true
}

func isOfOurImages(dataSource string) bool {
	return dataSource == "own" || strings.HasPrefix(dataSource, "multi")
}
