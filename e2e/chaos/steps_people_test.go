package chaos

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const (
	// usersPrefix begins the name of all that a step makes for a user.
	usersPrefix     = "mine-"
	tenantNamespace = "tenant"
	// addedDefault is the field that a step adds to a CRD's spec.
	addedDefault = "addedDefault"
	aTemplate    = "fedora-server-small"
)

// target is one of the stack's objects.
type target struct {
	name string
	new  func() client.Object
}

func named[T any, P interface {
	*T
	client.Object
}](namespace, name string) func() client.Object {
	return func() client.Object {
		obj := P(new(T))
		obj.SetNamespace(namespace)
		obj.SetName(name)
		return obj
	}
}

var (
	sspTarget      = target{"SSP", func() client.Object { return the.SSP() }}
	cdiTarget      = target{"CDI", func() client.Object { return the.CDI() }}
	kubeVirtTarget = target{"KubeVirt", func() client.Object { return harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName) }}
	templateTarget = target{"a Template", func() client.Object { return harness.Template.Object(harness.TemplatesNamespace, aTemplate) }}
	plainSource    = target{"a plain DataSource", func() client.Object { return the.DataSource("rhel9") }}
	updatedSource  = target{"an updated DataSource", func() client.Object { return the.DataSource("fedora") }}
	builtInCron    = target{"a built-in cron", func() client.Object { return the.Cron("fedora-image-cron") }}
	imageCron      = target{"the image's cron", func() client.Object { return the.Cron("own") }}
	roleTarget     = target{"a Role", named[rbacv1.Role](sspv1.GoldenImagesNamespace, "os-images.kubevirt.io:view")}
	validator      = target{"the validator", named[appsv1.Deployment](harness.OperatorNamespace, "virt-template-validator")}

	targets = []target{sspTarget, cdiTarget, kubeVirtTarget, templateTarget, plainSource, updatedSource, builtInCron, imageCron, roleTarget, validator}
)

// tampering is what administrators do by hand.
func tampering(with setup) (steps []step) {
	const takeLabels = `{metadata: {labels: {keelson.dev/owner: null, app.kubernetes.io/managed-by: rival}}}`
	for _, t := range targets {
		steps = append(steps, step{"take the labels of " + t.name, func(s *search) {
			s.try(func() error { return s.Client.Patch(s.t.Context(), t.new(), s.MergePatch(takeLabels)) })
		}})
		if !with.v1 || t.name != templateTarget.name { // See harness.Converting.
			steps = append(steps, step{"delete " + t.name, func(s *search) {
				if t.name == cdiTarget.name {
					s.deleteGuarded(t.new(), cdiv1.GroupVersion.Group)
				} else {
					s.try(func() error { return s.Client.Delete(s.t.Context(), t.new()) })
				}
			}})
		}
	}
	for _, name := range []string{cdiv1.DataSourceCRDName, cdiv1.DataImportCronCRDName, cdiv1.DataVolumeCRDName} {
		steps = append(steps, step{"remove the CRD " + name, func(s *search) { s.deleteGuarded(the.CRD(name), cdiv1.GroupVersion.Group) }})
	}
	for _, t := range []target{kubeVirtTarget, cdiTarget, sspTarget} {
		steps = append(steps, step{"add a default to the CRD of " + t.name, func(s *search) { s.addDefault(t.new()) }})
	}
	return append(steps,
		step{"edit KubeVirt's spec", func(s *search) {
			s.try(func() error {
				return s.Client.Patch(s.t.Context(), kubeVirtTarget.new(), s.MergePatch(`{spec: {imageTag: by-hand}}`))
			})
		}},
		step{"empty a Template", func(s *search) {
			s.try(func() error {
				return s.Client.Patch(s.t.Context(), templateTarget.new(), s.MergePatch(`{objects: []}`))
			})
		}},
		step{"reinstall KubeVirt's CRD", func(s *search) { s.reinstall(harness.KubeVirt) }},
		step{"reinstall the CRD of virtual machines", func(s *search) { s.reinstall(harness.VirtualMachine) }},
	)
}

// deleteGuarded asks for a deletion that takes the kinds of an API group along, and reports whether that is granted.
// It must be refused while a user has a workload there, unless the guard may be down.
func (s *search) deleteGuarded(obj client.Object, group string) bool {
	atStake := s.usersWorkloads(group)
	if !s.try(func() error { return s.Client.Delete(s.t.Context(), obj) }) {
		return false
	}
	// With the operators dead and no Deployment for them, the plugin's uninstall removes their webhooks too.
	isRegistered := s.gone(&admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: harness.HCO.Name()}}) != nil
	if isRegistered && !s.guardMayBeDown && !slices.Contains(s.givenUp, group) {
		require.Empty(s.t, atStake, "the deletion of %s was granted", obj.GetName())
	}
	s.givenUp = append(s.givenUp, group)
	if group == cdiv1.GroupVersion.Group && s.images[firstBuild] != nil && s.images[secondBuild] != nil {
		// Only an image's latest import is secured against the loss of its DataVolume, and the spec may have just changed.
		maps.DeleteFunc(s.images, func(name string, _ *filled) bool { return name != armBuild })
	}
	return true
}

// usersWorkloads names what the steps have made in an API group, and have not forged our proof on.
func (s *search) usersWorkloads(group string) (names []string) {
	for _, obj := range s.kept {
		kind := obj.GetObjectKind().GroupVersionKind()
		if kind.Group == group && kind.Kind != "KubeVirt" && obj.GetNamespace() != tenantNamespace && s.intact(obj) == nil {
			names = append(names, kube.Name(kind.Kind, obj))
		}
	}
	return names
}

// addDefault does what a peer's new version may.
func (s *search) addDefault(obj client.Object) {
	kind := kube.KindOf(s.Unstructured(obj).GroupVersionKind())
	definition := the.CRD(kind.CRDName())
	s.must(func() error {
		ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
		defer cancel()
		watcher, err := s.Client.Watch(ctx, kind.EmptyList())
		if err != nil {
			return err
		}
		s.Get(definition)
		generation := definition.Generation
		for _, version := range definition.Spec.Versions {
			root := version.Schema.OpenAPIV3Schema
			if root.Properties == nil {
				root.Properties = map[string]apiextensionsv1.JSONSchemaProps{
					"spec": {Type: "object", XPreserveUnknownFields: new(true), Properties: map[string]apiextensionsv1.JSONSchemaProps{}},
				}
			}
			root.Properties["spec"].Properties[addedDefault] = apiextensionsv1.JSONSchemaProps{Type: "string", Default: &apiextensionsv1.JSON{Raw: []byte(`"on"`)}}
		}
		err = s.Client.Update(ctx, definition)
		// For a few seconds, until the API server ends them, open watches go on without the default.
		for open := definition.Generation > generation; open; {
			_, open = <-watcher.ResultChan()
		}
		return err
	})

	// No event tells of the default. Its owner learns of it, which takes a write, when the object next changes.
	s.must(func() error {
		touched := s.Unstructured(obj)
		if s.Client.Patch(s.t.Context(), touched, s.nudge()) != nil {
			return nil // It will be made with the default.
		}
		if _, found, _ := unstructured.NestedString(touched.Object, "spec", addedDefault); !found {
			return errors.New("the default is not in force")
		}
		return nil
	})
	s.allowBackOff(0) // The API server refuses the owner's new watch until it has filled its own cache again.
}

func (s *search) reinstall(kind harness.StandIn) {
	if !s.deleteGuarded(kind.CRD(), kind.Group) {
		return
	}
	s.WaitGone(kind.CRD())
	s.pause(pick(s.random, 0, 500*time.Millisecond))
	s.Serve(kind)
}

// copies are what users make of our objects, with 'kubectl get -o yaml' and an editor or sed.
func copies() (steps []step) {
	for _, t := range []target{templateTarget, plainSource, updatedSource} {
		steps = append(steps, step{"copy " + t.name + " under another name", func(s *search) {
			s.copyOf(s.Client, t.new(), func(copied client.Object) { copied.SetName(s.newName()) })
		}})
	}
	for _, t := range []target{templateTarget, plainSource, updatedSource, builtInCron} {
		steps = append(steps, step{"copy " + t.name + " with sed", func(s *search) {
			word, _, _ := strings.Cut(t.new().GetName(), "-")
			s.copyOf(s.Client, t.new(), func(client.Object) {}, word, s.newName())
		}})
	}
	return append(steps, step{"copy the image's claim", func(s *search) {
		s.copyOf(s.Client, ownImage(), func(copied client.Object) { copied.SetName(s.newName() + "-010101010101") })
	}})
}

// copyOf makes a user's copy, with each old text replaced by the new one that follows it.
func (s *search) copyOf(user client.Client, obj client.Object, edit func(client.Object), oldnew ...string) {
	original := s.Unstructured(obj)
	if !s.try(func() error { return s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(obj), original) }) {
		return
	}
	if kube.Deleting(original) {
		s.skip("the original is being deleted")
		return
	}
	copied := s.Exported(original, oldnew...)
	edit(copied)
	if s.try(func() error { return user.Create(s.t.Context(), copied) }) {
		s.kept = append(s.kept, copied)
	}
}

// tenants have 'edit' in one namespace, which under OLM covers the operators' own kinds.
func tenants() (steps []step) {
	for _, t := range []target{sspTarget, kubeVirtTarget, templateTarget, plainSource, builtInCron, {"the HyperConverged", func() client.Object { return the.HyperConverged() }}} {
		steps = append(steps, step{"a tenant copies " + t.name + ", marks and all", func(s *search) {
			if t.name == "the HyperConverged" { // There is only one name for it.
				s.dropTenantsHyperConverged()
			}
			s.copyOf(s.tenant(), t.new(), func(copied client.Object) {
				if copied.GetObjectKind().GroupVersionKind().Kind != "HyperConverged" {
					copied.SetName(s.newName())
				}
				ownership.Stamp(copied.GetObjectKind().GroupVersionKind().Kind, copied)
			}, `"namespace":"`+t.new().GetNamespace(), `"namespace":"`+tenantNamespace)
		}})
	}
	return append(steps, step{"a tenant gets an SSP resource past the webhook", func(s *search) {
		s.box.Kill(harness.SSP)
		forged := s.Decode(`{apiVersion: ssp.kubevirt.io/v1beta3, kind: SSP, metadata: {namespace: tenant, name: ` + s.newName() + `},
spec: {commonTemplates: {namespace: tenant}}}`)[0]
		if s.try(func() error { return s.tenant().Create(s.t.Context(), forged) }) {
			s.kept = append(s.kept, forged)
		}
		s.start(harness.SSP)
	}}, step{"a tenant holds a copy of a Template with a finalizer", func(s *search) {
		s.copyOf(s.tenant(), templateTarget.new(), func(copied client.Object) {
			copied.SetNamespace(tenantNamespace)
			copied.SetName(s.newName())
			copied.SetFinalizers([]string{"example.com/never"})
		})
	}})
}

func (s *search) dropTenantsHyperConverged() {
	isIt := func(obj client.Object) bool { return obj.GetObjectKind().GroupVersionKind().Kind == "HyperConverged" }
	if i := slices.IndexFunc(s.kept, isIt); i >= 0 {
		require.NoError(s.t, s.intact(s.kept[i]))
		s.Discard(s.kept[i])
		s.WaitGone(s.kept[i])
		s.kept = slices.Delete(s.kept, i, i+1)
	}
}

func (s *search) admitTenant() {
	s.CreateYAML(`
{apiVersion: v1, kind: Namespace, metadata: {name: tenant}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: edit, namespace: tenant}
rules:
  - apiGroups: [hco.kubevirt.io, ssp.kubevirt.io, cdi.kubevirt.io, kubevirt.io, template.openshift.io]
    resources: [hyperconvergeds, ssps, datasources, dataimportcrons, kubevirts, virtualmachines, templates]
    verbs: ["*"]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: edit, namespace: tenant}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: edit}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: tenant}]`)
}

func (s *search) tenant() client.Client {
	config := rest.CopyConfig(s.Config)
	config.Impersonate.UserName = "tenant"
	user, err := client.New(config, client.Options{Mapper: s.Client.RESTMapper(), FieldOwner: "kubectl"})
	require.NoError(s.t, err)
	return user
}

// fightTime is how long a rival keeps at it.
const fightTime = 3 * time.Second

type fight struct {
	over     client.Object
	resource string
	mark     harness.Mark
	end      time.Time
	// starts is the lab's count as the fight begins.
	starts int
}

// rivals are other controllers that undo ours.
func rivals() (steps []step) {
	for _, t := range []target{sspTarget, kubeVirtTarget, templateTarget, plainSource, updatedSource, imageCron, roleTarget} {
		steps = append(steps, step{"a rival keeps changing " + t.name, func(s *search) {
			relabel := s.MergePatch(`{metadata: {labels: {app.kubernetes.io/managed-by: rival}}}`)
			s.fightOver(t, func(ctx context.Context) error {
				return s.Client.Patch(ctx, t.new(), relabel, client.FieldOwner("rival"))
			})
		}})
	}
	for _, t := range []target{kubeVirtTarget, plainSource, updatedSource, imageCron, roleTarget} {
		steps = append(steps, step{"a rival keeps deleting " + t.name, func(s *search) {
			s.fightOver(t, func(ctx context.Context) error { return s.Client.Delete(ctx, t.new()) })
		}})
	}
	return steps
}

func (s *search) fightOver(t target, strike func(context.Context) error) {
	kind := kube.KindOf(s.Unstructured(t.new()).GroupVersionKind())
	f := &fight{over: t.new(), resource: kind.Plural, mark: s.Mark(), end: time.Now().Add(fightTime), starts: s.starts}
	s.fights = append(s.fights, f)
	var rival sync.WaitGroup
	rival.Go(func() {
		for ticks := time.Tick(40 * time.Millisecond); time.Now().Before(f.end); <-ticks {
			_ = strike(s.t.Context()) // The object need not be there.
		}
	})
	s.after(fightTime, rival.Wait)
}
