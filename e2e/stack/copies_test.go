package stack

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestFilledImagesAndTheirCopiesSurvive(t *testing.T) {
	s := newStack(t, harness.NoWebhooks())
	s.DefaultStorageClass("standard")

	for _, tc := range []struct {
		name   string
		object client.Object
		// A stub that is away cannot put a CRD back before SSP has torn itself down.
		stubIsAway bool
	}{
		{name: "the SSP resource", object: the.SSP()},
		{name: "the CDI resource", object: the.CDI()},
		{name: "the DataSource CRD", object: the.CRD(cdiv1.DataSourceCRDName), stubIsAway: true},
		{name: "the DataImportCron CRD", object: the.CRD(cdiv1.DataImportCronCRDName)},
		{name: "the DataVolume CRD", object: the.CRD(cdiv1.DataVolumeCRDName)},
	} {
		s.run("an image outlives "+tc.name, func(_ *testing.T, s stack) {
			image := s.filledImage("kept")
			s.Get(tc.object)
			uid := tc.object.GetUID()
			if tc.stubIsAway {
				s.Stop(harness.CDI)
			}
			s.Delete(tc.object)
			if tc.stubIsAway {
				s.WaitGone(tc.object, viewRole())
				s.Start(harness.CDI)
			}
			harness.WaitFor(s.Cluster, tc.object, func(t *assert.CollectT, obj client.Object) { assert.NotEqual(t, uid, obj.GetUID()) })
			s.WaitExists(the.Cron("kept-cron"), the.DataSource("kept"))
			s.Settle()
			s.waitHealthy()
			s.AssertSurvive(image)
		})
	}

	s.run("and both resources, when they have lost their labels", func(_ *testing.T, s stack) {
		image := s.filledImage("kept")
		s.Stop(harness.HCO)
		for _, component := range []client.Object{the.SSP(), the.CDI()} {
			s.Patch(component, `{metadata: {labels: null}}`)
			s.Delete(component)
			s.WaitGone(component)
		}
		s.Start(harness.HCO)
		s.WaitExists(the.Cron("kept-cron"))
		s.waitHealthy()
		s.AssertSurvive(image)
	})

	s.run("an uninstall removes the image", func(_ *testing.T, s stack) {
		image := s.filledImage("kept")
		s.uninstall()
		s.WaitGone(image)
	})

	s.run("a copy's claim outlives an orphaning deletion", func(_ *testing.T, s stack) {
		volumes, claims := s.filledCopies(s.filledImage("orphaned"), "first-disk")
		for i, volume := range volumes {
			s.Delete(volume, client.PropagationPolicy(metav1.DeletePropagationOrphan))
			s.WaitGone(volume)
			s.Settle()
			s.AssertSurvive(claims[i])
		}
	})

	s.run("a copy outlives the template", func(_ *testing.T, s stack) {
		image := s.filledImage("removed")
		volumes, claims := s.filledCopies(image, "second-disk")
		s.edit(withTemplates())
		s.Prune(image)
		s.Settle()
		s.AssertSurvive(append(volumes, claims...)...)
	})

	s.run("a copy blocks an uninstall", func(_ *testing.T, s stack) {
		volumes, claims := s.filledCopies(s.filledImage("blocking"), "third-disk")
		s.Delete(the.HyperConverged())
		for _, volume := range volumes {
			s.waitUntil(is(complete, no, "UninstallBlocked", volume.GetNamespace()+"/"+volume.GetName()))
		}
		s.Settle()
		s.AssertSurvive(append(volumes, claims...)...)
	})
}

// filledImage makes the named image the only one of the user's own, and returns the claim of its import.
func (s stack) filledImage(name string) *corev1.PersistentVolumeClaim {
	s.t.Helper()
	s.edit(withTemplates(imageTemplate(name, "1Gi", "")))
	image := s.Import(the.Cron(name+"-cron"), harness.Digest(1))
	s.Settle()
	return image
}

// filledCopies copies the image's DataVolume under a new name, into its own namespace and into another.
func (s stack) filledCopies(image client.Object, name string) (volumes, claims []client.Object) {
	s.t.Helper()
	s.t.Cleanup(func() { s.Discard(append(volumes, claims...)...) })
	original := &cdiv1.DataVolume{ObjectMeta: the.GoldenObject(image.GetName())}
	for _, namespace := range []string{s.Namespace(), sspv1.GoldenImagesNamespace} {
		volumes = append(volumes, s.Copy(original, image.GetName(), name, sspv1.GoldenImagesNamespace, namespace))
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: named(namespace, name)}
		s.Populate(claim)
		claims = append(claims, claim)
	}
	return volumes, claims
}

func TestCopiesOfOurObjectsAreTheUsers(t *testing.T) {
	s := newStack(t)
	s.Serve(harness.Template)

	s.run("the plan lists the users' objects that go with a CRD", func(t *testing.T, s stack) {
		var doomed []string
		for _, namespace := range []string{s.Namespace(), sspv1.GoldenImagesNamespace} {
			s.CreateYAML(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataSource, metadata: {namespace: ` + namespace + `, name: own-source}, spec: {source: {}}}`)
			s.usersCron(namespace, "own-cron")
			doomed = append(doomed, "DataSource "+namespace+"/own-source", "DataImportCron "+namespace+"/own-cron")
		}
		plan := s.Plugin("", "uninstall", "--dry-run", "--remove-workloads")
		require.Zero(t, plan.Status, plan.Stderr)
		for _, name := range doomed {
			assert.Contains(t, listedUnder(plan.Stdout, "DESTROYED"), name)
			assert.NotContains(t, listedUnder(plan.Stdout, "stays"), name)
		}
	})

	s.run("they outlive passes and a move of the templates", func(_ *testing.T, s stack) {
		home, next := s.Namespace(), s.Namespace()
		s.moveTemplates(home)
		lasting, ofCDI := s.copiesOfOurs("first")
		lasting = append(lasting, s.oldTemplateCopy(home))
		s.Restart(harness.SSP) // The operator looks for older templates when it starts.
		s.annotate(the.SSP(), "example.com/another-pass", "true")
		s.Settle()
		s.moveTemplates(next)
		s.WaitGone(harness.Template.Object(home, bundledTemplate))
		s.Settle()
		s.AssertSurvive(append(lasting, ofCDI...)...)
	})

	for _, tc := range []struct {
		name    string
		stopped []harness.Operator
	}{{"running", nil}, {"stopped", harness.Operators}} {
		s.run("they outlive the plugin's uninstall with the operators "+tc.name, func(t *testing.T, s stack) {
			home := s.Namespace()
			s.moveTemplates(home)
			template := s.oldTemplateCopy(home)
			s.annotate(the.SSP(), "example.com/another-pass", tc.name)
			s.Settle()
			for _, op := range tc.stopped {
				s.Stop(op)
			}
			lasting, ofCDI := s.copiesOfOurs(tc.name)
			mark := s.Mark()

			output := s.Plugin("", "uninstall", "--yes", "--remove-workloads", "--timeout=1m")
			require.Zero(t, output.Status, output.Stdout+output.Stderr)
			s.WaitGone(append(the.StubCRDs(), the.HyperConverged(), viewRole(), harness.Template.Object(home, bundledTemplate))...)
			s.AssertSurvive(append(lasting, template)...)
			for _, obj := range ofCDI {
				name := obj.GetNamespace() + "/" + obj.GetName()
				assert.NotContains(t, listedUnder(output.Stdout, "The plan"), name, "it may go only with its CRD")
				assert.Empty(t, s.WritesSince(mark).By(harness.SSP).Where(func(e harness.Entry) bool {
					return e.Verb == "delete" && e.Namespace+"/"+e.Name == name
				}))
			}
		})
	}
}

const bundledTemplate = "fedora-server-small"

func (s stack) moveTemplates(namespace string) {
	s.t.Helper()
	s.edit(`{spec: {commonTemplatesNamespace: ` + namespace + `}}`)
	s.WaitExists(harness.Template.Object(namespace, bundledTemplate))
}

func viewRole() *rbacv1.Role {
	return &rbacv1.Role{ObjectMeta: the.GoldenObject("os-images.kubevirt.io:view")}
}

func importerPolicy() *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{ObjectMeta: the.GoldenObject("ssp-operator-allow-ingress-to-importer-metrics")}
}

// copiesOfOurs copies SSP's objects. Those of CDI's kinds are apart, because an uninstall removes their CRDs.
func (s stack) copiesOfOurs(prefix string) (lasting, ofCDI []client.Object) {
	s.t.Helper()
	elsewhere := []string{sspv1.GoldenImagesNamespace, s.Namespace()}
	lasting = []client.Object{
		s.Copy(viewRole(), elsewhere...),
		s.Copy(&rbacv1.RoleBinding{ObjectMeta: viewRole().ObjectMeta}, elsewhere...),
		s.Copy(importerPolicy(), elsewhere...),
		s.Copy(viewRole(), "os-images.kubevirt.io:view", prefix+"-view"),
	}
	ofCDI = []client.Object{
		s.Copy(the.Cron("fedora-image-cron"), "fedora", prefix+"-os"),
		s.Copy(the.DataSource("rhel9"), elsewhere...),
		s.Copy(the.DataSource("rhel9"), "rhel9", prefix+"-source"),
	}
	return lasting, ofCDI
}

// oldTemplateCopy creates what a user gets by renaming a template of an older bundle.
func (s stack) oldTemplateCopy(namespace string) client.Object {
	s.t.Helper()
	template := harness.Template.Object(namespace, "our-database")
	template.SetLabels(map[string]string{
		managedBy: "ssp-operator", "template.kubevirt.io/type": "base", "template.kubevirt.io/version": "v0.20.1",
		"flavor.template.kubevirt.io/large": "true",
	})
	template.SetAnnotations(map[string]string{
		"operator-sdk/primary-resource":      harness.OperatorNamespace + "/" + the.SSP().Name,
		"operator-sdk/primary-resource-type": "SSP.ssp.kubevirt.io",
	})
	s.Create(template)
	return template
}

func (s stack) usersCron(namespace, name string) client.Object {
	s.t.Helper()
	return s.CreateYAML(`
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataImportCron
metadata: {namespace: ` + namespace + `, name: ` + name + `}
spec:
  schedule: "0 0 * * *"
  managedDataSource: ` + name + `
  template: {spec: {source: {registry: {url: "docker://registry.example/own"}}, storage: {resources: {requests: {storage: 1Gi}}}}}`)[0]
}

// listedUnder returns the plugin's indented lines under each heading that contains the word.
func listedUnder(output, word string) string {
	var heading string
	var listed strings.Builder
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, " ") {
			heading = line
		} else if strings.Contains(heading, word) {
			listed.WriteString(line)
		}
	}
	return listed.String()
}
