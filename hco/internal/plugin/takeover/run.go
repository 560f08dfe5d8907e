package takeover

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

// Options are the user's choices.
type Options struct {
	// Registry holds Keelson's images. If it is "", that of a Keelson which is installed is used, or else the default.
	Registry string
	// ImportImages lets Keelson import golden images that are not imported now.
	ImportImages bool
	// AllowRestarts lets a takeover go on although a peer would replace its pods.
	AllowRestarts bool
	// LeaveNetworkAddons lets the NetworkAddonsConfig of a plain install stay its user's.
	LeaveNetworkAddons bool
}

// Run is what both kinds of takeover have.
type Run struct {
	Warnings []string
	// Keelson installs our manifests.
	Keelson plan.Installer
	// Copy, if set, is given the backup as YAML, before anything else is changed.
	Copy *Copy

	options   Options
	namespace string
}

// Copy is a file for the backup.
type Copy struct {
	Path  string
	Write func(content []byte) error
}

// Query returns what the steps need.
func (r *Run) Query() cluster.Query {
	query := Query(r.namespace)
	query.Parts = append(query.Parts, r.Keelson.Objects.Read())
	return query
}

func (r *Run) copyBackup(b backup) plan.Step {
	if r.Copy == nil {
		return plan.Step{}
	}
	write := plan.Write{What: "copy the backup", Send: func(context.Context, client.Client) error {
		text, err := b.manifest()
		if err != nil {
			return err
		}
		return r.Copy.Write(text)
	}}
	return plan.Step{What: "Write a copy of it to " + r.Copy.Path, Once: "copy", Writes: []plan.Write{write}, IsFinal: func(error) bool { return true }}
}

func (r *Run) install(s cluster.Snapshot, b backup) plan.Step {
	if b.Installed && !slices.ContainsFunc(r.Keelson.Objects, func(wanted *unstructured.Unstructured) bool { return r.isLacking(s, wanted) }) {
		return plan.Step{}
	}
	step := r.Keelson.Step("Install Keelson", s)
	b.Installed = true
	step.Once, step.Writes = "install", append(step.Writes, b.save())
	for _, deployment := range r.Keelson.Objects.OfKind(kube.Deployment) {
		step.Details = append(step.Details, plan.ContainerOf(plan.As[appsv1.Deployment](deployment)).Image)
	}
	for _, crd := range r.Keelson.Objects.OfKind(kube.CRD) {
		if crd.GetName() == hcov1.CRDName && cluster.HasV1(plan.As[apiextensionsv1.CustomResourceDefinition](crd)) {
			step.Details = append(step.Details, "with "+stored.KindV1.GroupVersion().String()+" on")
		}
	}
	return step
}

// isLacking reports whether one of our objects is missing, or is an operator with its image elsewhere than the user now says.
func (r *Run) isLacking(s cluster.Snapshot, wanted *unstructured.Unstructured) bool {
	live := s.Find(wanted)
	if live == nil || !isKeelsons(live) {
		return true
	}
	return r.options.Registry != "" && plan.Is(live, kube.Deployment) &&
		plan.RegistryOf(plan.As[appsv1.Deployment](live)) != plan.RegistryOf(plan.As[appsv1.Deployment](wanted))
}
