package install

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
)

var controlPlaneLabels = []string{"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"}

// Manifest is what installs a peer's operator.
type Manifest struct {
	peer     *Peer
	operator *appsv1.Deployment
	others   plan.Inventory
}

func (p *Peer) manifestOf(objects []*unstructured.Unstructured) (Manifest, error) {
	m := Manifest{peer: p}
	for _, obj := range objects {
		switch {
		case obj.GetAPIVersion() == "" || obj.GetKind() == "" || obj.GetName() == "":
			return m, errors.New("one of its objects has no apiVersion, kind or name")
		case obj.GetKind() == p.Kind:
			return m, fmt.Errorf("it holds a %s resource, which Keelson makes itself", p.Kind)
		case plan.Is(obj, kube.Deployment) && obj.GetName() == p.deployment:
			m.operator = &appsv1.Deployment{}
			if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj.Object, m.operator, true); err != nil {
				return m, fmt.Errorf("its Deployment cannot be read: %w", err)
			}
		default:
			m.others = append(m.others, obj)
		}
	}
	switch {
	case m.operator == nil || len(m.operator.Spec.Template.Spec.Containers) == 0 || m.operator.Namespace == "":
		return m, fmt.Errorf("it has no whole Deployment %s", p.deployment)
	case !m.others.Has(p.crd()):
		return m, fmt.Errorf("it has no CRD %s", p.crd().GetName())
	}
	return m, nil
}

// version is the one that the component will report once this operator has rolled it out.
func (p *Peer) version(operator *appsv1.Deployment) string {
	container := plan.ContainerOf(operator)
	// virt-operator goes by the tag of its image, unless that is a digest.
	if tag := component.ImageTag(container.Image); len(p.implied) > 0 && tag != "" && !strings.Contains(container.Image, "@") {
		return tag
	}
	for _, variable := range container.Env {
		if variable.Name == p.versionEnv {
			return variable.Value
		}
	}
	return ""
}

// imageFields are the places where the Deployment names an image: its own, and those that it deploys.
func (m Manifest) imageFields() []*string {
	container := plan.ContainerOf(m.operator)
	fields := []*string{&container.Image}
	for i, variable := range container.Env {
		if strings.HasSuffix(variable.Name, "_IMAGE") && variable.Value != "" {
			fields = append(fields, &container.Env[i].Value)
		}
	}
	return fields
}

// Images returns what the peer runs, sorted.
func (m Manifest) Images() (images []string) {
	for _, field := range m.imageFields() {
		images = append(images, *field)
	}
	for _, name := range m.peer.implied {
		if !slices.ContainsFunc(images, func(image string) bool { return strings.HasPrefix(path.Base(image), name) }) {
			images = append(images, plan.RegistryOf(m.operator)+"/"+name+":"+m.peer.version(m.operator))
		}
	}
	slices.Sort(images)
	return slices.Compact(images)
}

// Moved returns the name of an image in another registry. Only the last part of its path stays.
func Moved(image, registry string) string {
	return strings.TrimSuffix(registry, "/") + "/" + path.Base(image)
}

func (m Manifest) moveTo(registry string) {
	for _, field := range m.imageFields() {
		*field = Moved(*field, registry)
	}
}

// needsControlPlane reports whether the operator demands a control-plane Node, and nothing else.
// Managed clusters have no such Node, and virt-operator's pod would be Pending there for ever.
func (m Manifest) needsControlPlane() bool {
	required := topology.RequiredNodes(&api.NodePlacement{Affinity: m.operator.Spec.Template.Spec.Affinity})
	if required == nil {
		return false
	}
	for _, term := range required.NodeSelectorTerms {
		if len(term.MatchExpressions) != 1 || !slices.Contains(controlPlaneLabels, term.MatchExpressions[0].Key) {
			return false // It is the user's own.
		}
	}
	return true
}

// objects has the CRD early and the Deployment last. So the CRD tells who began an install, and the Deployment that it is whole.
func (m Manifest) objects() (plan.Inventory, error) {
	first := []string{kube.CRD.Kind, kube.Namespace.Kind}
	sorted := slices.SortedStableFunc(slices.Values(m.others), func(a, b *unstructured.Unstructured) int {
		return slices.Index(first, b.GetKind()) - slices.Index(first, a.GetKind())
	})
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(m.operator)
	delete(content, "status")
	return append(sorted, &unstructured.Unstructured{Object: content}), err
}
