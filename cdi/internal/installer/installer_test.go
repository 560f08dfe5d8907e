package installer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestInstalledStatus(t *testing.T) {
	served, pending := crdReport{usable: true}, crdReport{}
	foreign := crdReport{fault: stub.Because("ForeignCRD", "theirs")}
	unwritable := crdReport{usable: true, fault: stub.Because("WriteFailed", "refused")}
	crds := func(reports ...crdReport) observation { return observation{crds: reports} }

	for name, tt := range map[string]struct {
		deployed      string
		seen          observation
		phase         api.Phase
		holding       []string
		reachesTarget bool
	}{
		"one kind is not served yet": {"", crds(served, pending), api.PhaseDeploying, []string{"Progressing"}, false},
		"all are served":             {"", crds(served, served), api.PhaseDeployed, []string{"Available"}, true},
		"a fault is no rollout":      {"", crds(foreign, pending), api.PhaseError, []string{"Degraded"}, false},
		"an upgrade is under way":    {"1", crds(pending), api.PhaseUpgrading, []string{"Progressing"}, false},
		"an upgrade is refused":      {"1", crds(unwritable), api.PhaseError, []string{"Available", "Degraded"}, false},
		"a downgrade ends":           {"3", crds(served), api.PhaseDeployed, []string{"Available"}, true},
		"a blocked uninstall still serves": {
			"2", observation{crds: []crdReport{served}, uninstallBlocker: stub.Because("UninstallBlocked", "a volume")},
			api.PhaseDeleting, []string{"Available", "Degraded"}, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			status := installedStatus(cdiv1.CDIStatus{ObservedVersion: tt.deployed}, tt.seen, "2", now)

			var holding []string
			for _, c := range status.Conditions {
				if conditions.IsTrue(status.Conditions, c.Type) {
					holding = append(holding, c.Type)
				}
			}
			assert.Equal(t, tt.holding, holding)
			assert.Equal(t, tt.phase, status.Phase)
			assert.Equal(t, tt.reachesTarget, status.ObservedVersion == "2")
			assert.Equal(t, status, installedStatus(status, tt.seen, "2", now.Add(time.Hour)), "a second pass changes nothing")
		})
	}
}

func TestElect(t *testing.T) {
	cdi := func(name string, age time.Duration, finalizers ...string) resource {
		created := metav1.NewTime(now.Add(-age))
		return resource{CDI: &cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: created, Finalizers: finalizers}}}
	}
	deleting := func(cdi resource) resource {
		cdi.DeletionTimestamp = new(metav1.NewTime(now))
		return cdi
	}

	for name, tt := range map[string]struct {
		all  []resource
		want string
	}{
		"none":                           {nil, ""},
		"the oldest":                     {[]resource{cdi("a", 0), cdi("b", time.Hour)}, "b"},
		"the incumbent on a tie":         {[]resource{cdi("a", 0), cdi("b", 0, cdiv1.Finalizer)}, "b"},
		"the incumbent until it is done": {[]resource{cdi("a", 0), deleting(cdi("b", 0, cdiv1.Finalizer))}, "b"},
		"not one that has been released": {[]resource{cdi("a", 0), deleting(cdi("b", time.Hour, "other"))}, "a"},
	} {
		assert.Equal(t, tt.want, elect(tt.all), name)
	}
}

func TestFateOf(t *testing.T) {
	volume := metav1.OwnerReference{APIVersion: cdiv1.GroupVersion.String(), Kind: "DataVolume", UID: "owner"}
	other := metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap"}
	pvc := func(madeFor string, owners ...metav1.OwnerReference) *metav1.ObjectMeta {
		return &metav1.ObjectMeta{Annotations: map[string]string{cdiv1.AnnotationCreatedForDataVolume: madeFor}, OwnerReferences: owners}
	}
	forCleanup := func(pvc *metav1.ObjectMeta) *metav1.ObjectMeta {
		pvc.Labels = map[string]string{cdiv1.LabelDataImportCron: "fedora", cdiv1.LabelDataImportCronCleanup: "true"}
		return pvc
	}

	for name, tt := range map[string]struct {
		pvc                *metav1.ObjectMeta
		volumeExists       bool
		blocking, removing provenance.Fate
	}{
		"unrelated":                  {pvc("", other), false, provenance.Untouched, provenance.Untouched},
		"made for its volume":        {pvc("owner", volume), true, provenance.Released, provenance.Deleted},
		"its volume was deleted":     {pvc("owner", volume), false, provenance.Deleted, provenance.Deleted},
		"another owner holds it":     {pvc("owner", volume, other), false, provenance.Released, provenance.Deleted},
		"orphaned on purpose":        {pvc("owner"), false, provenance.Untouched, provenance.Untouched},
		"orphaned, then adopted":     {pvc("earlier", volume), true, provenance.Released, provenance.Released},
		"adopted":                    {pvc("", volume), true, provenance.Released, provenance.Released},
		"an import":                  {forCleanup(pvc("owner", volume)), true, provenance.Deleted, provenance.Deleted},
		"a user's, used as an image": {forCleanup(pvc("", volume)), true, provenance.Released, provenance.Released},
	} {
		assert.Equal(t, tt.blocking, provenance.FateOf(tt.pvc, tt.volumeExists, ""), name)
		assert.Equal(t, tt.removing, provenance.FateOf(tt.pvc, tt.volumeExists, api.RemoveWorkloads), name)
	}
}
