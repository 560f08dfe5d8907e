// Package installer reconciles the CDI resource: it installs the stub's CRDs, lets the
// controllers work on them, and removes them again unless that would cost a user's data.
package installer

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=cdis,verbs=get;list;watch;patch

type reconciler struct {
	*cluster.Cluster
	// crdWriter writes the CRDs and the CDI resource. The settings go through the controllers' writer.
	crdWriter *pass.Writer
	webhooks  *admission.Server
	crds      []*apiextensionsv1.CustomResourceDefinition
}

// run is what one pass knows.
type run struct {
	*reconciler
	cdi resource
	// unusable names the CRDs that are not known to be both ours and served.
	unusable []string
}

// Reconcile makes one pass over one CDI resource.
func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := r.crdWriter.Begin(req)
	all, err := r.listResources(ctx)
	if !p.Check(err) {
		return p.Result()
	}
	active := elect(all)
	if active == "" {
		r.Gate.Close()
	}
	i := slices.IndexFunc(all, func(cdi resource) bool { return cdi.Name == req.Name })
	if i < 0 {
		return p.Result()
	}

	s := &run{reconciler: r, cdi: all[i], unusable: crdNames()}
	p.Do(ctx, func() { s.serve(ctx, p, active) })
	defer s.announceVersion(p)
	return pass.Finish(ctx, p, s.cdi.primary, func(findings finding.List) cdiv1.CDIStatus {
		return deriveStatus(s.cdi.Status, observation{findings, s.unusable, r.webhooks.Conditions()}, r.Version, time.Now())
	})
}

// serve does what the resource asks for, given the name of the one that is in force.
func (s *run) serve(ctx context.Context, p *pass.Pass, active string) {
	cdi := s.cdi
	if cdi.Name != active {
		p.Ignore()
	}
	switch {
	case kube.Deleting(cdi) && (cdi.Name != active || abandoned(cdi.CDI)):
		p.Report(beingUninstalled)
		finalizer.Remove(ctx, p, cdi.primary, cdiv1.Finalizer)
	case kube.Deleting(cdi):
		s.uninstall(ctx, p)
	case !cdi.decodes():
		p.Report(finding.New(configError, "The spec holds a value that cannot be read: %v", cdi.primary.Undecodable.ToAggregate()))
		if cdi.Name == active && slices.Contains(cdi.Finalizers, cdiv1.Finalizer) { // What is installed goes on working.
			s.install(ctx, p)
		}
	case cdi.Name != active:
		p.Report(finding.New(configError, "A cluster has only one CDI resource, and that is %s", active))
	case finalizer.Add(ctx, p, cdi.primary, cdiv1.Finalizer):
		s.install(ctx, p)
	}
}

// install keeps the stub working. It also runs during an uninstall that is blocked.
func (s *run) install(ctx context.Context, p *pass.Pass) {
	usable := make([]string, len(s.crds))
	p.Each(ctx, len(s.crds), func(i int, p *pass.Pass) {
		if crd := s.crds[i]; s.applyCRD(ctx, p.For(crd.Name), crd) {
			usable[i] = crd.Name
		}
	})
	installation := installationOf(s.cdi.CDI, slices.DeleteFunc(usable, func(name string) bool { return name == "" }))
	s.unusable = slices.DeleteFunc(s.unusable, func(crd string) bool { return installation.Serves(crd) })
	s.Gate.Set(installation)

	if installation.Serves(cdiv1.CDIConfigCRDName, cdiv1.StorageProfileCRDName) && s.cdi.decodes() {
		s.publishSettings(ctx, p.As(s.Writer).Rewording(aboutSettings), installation)
	}
	if installation.Serves(cdiv1.DataImportCronCRDName) {
		s.relayFights(ctx, p)
	}
}

// goldenNamespace holds the only crons that are quoted in the CDI resource's status, since no tenant can write there.
const goldenNamespace = "kubevirt-os-images"

func (s *run) relayFights(ctx context.Context, p *pass.Pass) {
	crons := kinds.Cron.EmptyList()
	if err := s.Cache.List(ctx, crons, client.InNamespace(goldenNamespace)); !kube.IsAbsent(err) {
		p.Check(err)
	}
	for _, cron := range crons.Items {
		if fight := fightOf(&cron); fight.Found() {
			p.Report(fight)
		}
	}
}

// fightOf returns the fight that a golden image's cron reports, if any.
func fightOf(cron *unstructured.Unstructured) finding.Finding {
	contested := conditions.Find(conditions.Of(cron), conditions.OwnershipContested)
	if cron.GetNamespace() != goldenNamespace || kube.Deleting(cron) || contested.Status != metav1.ConditionTrue {
		return finding.Finding{}
	}
	return finding.New(finding.Contested, "%s", contested.Message)
}

// announceVersion records an event if the pass has stored the end of an upgrade, which need not change the health.
func (s *run) announceVersion(p *pass.Pass) {
	if stored, former := s.cdi.primary.Stored, s.cdi.Status.ObservedVersion; stored != nil && former != "" {
		if version, _, _ := unstructured.NestedString(stored.Object, "status", "observedVersion"); version != former {
			p.Event(stored, nil, corev1.EventTypeNormal, string(deployed), "Deployed version "+version)
		}
	}
}
