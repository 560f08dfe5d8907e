package peers

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
)

var controlPlaneLabels = []string{"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"}

// Manifest is what installs a peer's operator.
type Manifest struct {
	Peer     *Peer
	Operator *appsv1.Deployment
	// CRD is that of the kind which it serves. It is also among the Others.
	CRD    *unstructured.Unstructured
	Others []*unstructured.Unstructured
}

// ManifestOf refuses objects that would not install the peer. source says where they come from.
func (p *Peer) ManifestOf(source string, objects []*unstructured.Unstructured) (Manifest, error) {
	m := Manifest{Peer: p}
	if err := m.fill(objects); err != nil {
		return Manifest{}, fmt.Errorf("%s is not the manifest of %s: %w", source, p.Deployment, err)
	}
	return m, nil
}

func (m *Manifest) fill(objects []*unstructured.Unstructured) error {
	p := m.Peer
	for _, obj := range objects {
		switch kind := obj.GroupVersionKind().GroupKind(); {
		case obj.GetAPIVersion() == "" || obj.GetKind() == "" || obj.GetName() == "":
			return errors.New("one of its objects has no apiVersion, kind or name")
		case kind == p.Serves.GroupKind():
			return fmt.Errorf("it holds a %s resource, which Keelson makes itself", p.Serves.Kind)
		case kind == kube.Deployment.GroupKind() && obj.GetName() == p.Deployment:
			m.Operator = &appsv1.Deployment{}
			if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj.Object, m.Operator, true); err != nil {
				return fmt.Errorf("its Deployment cannot be read: %w", err)
			}
		case kind == kube.CRD.GroupKind() && obj.GetName() == p.Serves.CRDName():
			m.CRD, m.Others = obj, append(m.Others, obj)
		default:
			m.Others = append(m.Others, obj)
		}
	}
	switch {
	case m.Operator == nil || len(m.Operator.Spec.Template.Spec.Containers) == 0 || m.Operator.Namespace == "":
		return fmt.Errorf("it has no whole Deployment %s", p.Deployment)
	case m.CRD == nil:
		return fmt.Errorf("it has no CRD %s", p.Serves.CRDName())
	}
	return nil
}

// Version is that of the release, or "".
func (m Manifest) Version() string { return m.Peer.Version(m.Operator) }

// Registry is where the operator's own image is.
func (m Manifest) Registry() string { return ImageRegistry(m.container().Image) }

func (m Manifest) container() *corev1.Container { return &m.Operator.Spec.Template.Spec.Containers[0] }

// imageFields are the places where the Deployment names an image: its own, and those that it deploys.
func (m Manifest) imageFields() []*string {
	container := m.container()
	fields := []*string{&container.Image}
	for i, variable := range container.Env {
		if strings.HasSuffix(variable.Name, "_IMAGE") && variable.Value != "" {
			fields = append(fields, &container.Env[i].Value)
		}
	}
	return fields
}

// Images returns what the peer runs whatever its settings, sorted.
func (m Manifest) Images() (images []string) {
	for _, field := range m.imageFields() {
		images = append(images, *field)
	}
	return WithImages(images, m.Peer.ImagesIn(m.Registry(), m.Version())[1:])
}

// WithImages adds those of the defaults that no image replaces by having the same name. The result is sorted.
func WithImages(images, defaults []string) []string {
	all := slices.Clone(images)
	for _, image := range defaults {
		name, _, _ := strings.Cut(path.Base(image), ":")
		if !slices.ContainsFunc(images, func(other string) bool { return strings.HasPrefix(path.Base(other), name) }) {
			all = append(all, image)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// MoveTo takes all its images from another registry.
func (m Manifest) MoveTo(registry string) {
	for _, field := range m.imageFields() {
		*field = Moved(*field, registry)
	}
}

// NeedsControlPlane reports whether the operator demands a control-plane Node, and nothing else.
func (m Manifest) NeedsControlPlane() bool {
	required := api.OrZero(api.OrZero(m.Operator.Spec.Template.Spec.Affinity).NodeAffinity).RequiredDuringSchedulingIgnoredDuringExecution
	isUsersOwn := func(term corev1.NodeSelectorTerm) bool {
		return len(term.MatchExpressions) != 1 || !slices.Contains(controlPlaneLabels, term.MatchExpressions[0].Key)
	}
	return required != nil && !slices.ContainsFunc(required.NodeSelectorTerms, isUsersOwn)
}

// PreferControlPlane makes a preference of that demand. Managed clusters have no such Node, and others taint it, so
// virt-operator's pod would be Pending there for ever.
func (m Manifest) PreferControlPlane() {
	if !m.NeedsControlPlane() {
		return
	}
	const highestWeight = 100
	affinity := m.Operator.Spec.Template.Spec.Affinity.NodeAffinity
	preferred := &affinity.PreferredDuringSchedulingIgnoredDuringExecution
	for _, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		*preferred = append(*preferred, corev1.PreferredSchedulingTerm{Weight: highestWeight, Preference: term})
	}
	affinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
}

// AllowPrivilegedPods gives its namespace that Pod Security level, unless the manifest has chosen one.
func (m Manifest) AllowPrivilegedPods() {
	for _, obj := range m.Others {
		if obj.GetKind() == kube.Namespace.Kind && obj.GetName() == m.Operator.Namespace {
			obj.SetLabels(labels.Merge(labels.Set{"pod-security.kubernetes.io/enforce": "privileged"}, obj.GetLabels()))
		}
	}
}

// Objects has the CRD early and the Deployment last. So the CRD tells who began an install, and the Deployment that it is whole.
func (m Manifest) Objects() ([]*unstructured.Unstructured, error) {
	first := []string{kube.CRD.Kind, kube.Namespace.Kind}
	sorted := slices.SortedStableFunc(slices.Values(m.Others), func(a, b *unstructured.Unstructured) int {
		return slices.Index(first, b.GetKind()) - slices.Index(first, a.GetKind())
	})
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(m.Operator)
	delete(content, "status")
	return append(sorted, &unstructured.Unstructured{Object: content}), err
}
