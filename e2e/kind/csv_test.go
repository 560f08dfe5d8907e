package kind

import (
	"os"
	"slices"
	"testing"

	olmv1alpha1 "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

// The test does OLM's part, so it shows that the CSV asks for enough, and not that OLM accepts it.
func TestKindInstallFromTheCSV(t *testing.T) {
	k := harness.NewKind(t, "it runs the CSV's Deployments", harness.AllStopped())
	k.RemoveInstall()

	text, err := os.ReadFile(k.Path("bundle", "manifests", "keelson.clusterserviceversion.yaml"))
	require.NoError(t, err)
	var csv olmv1alpha1.ClusterServiceVersion
	require.NoError(t, yaml.UnmarshalStrict(text, &csv))

	strategy := csv.Spec.InstallStrategy.StrategySpec
	k.Create(permissionsOf(strategy)...)
	for _, spec := range strategy.DeploymentSpecs {
		deployment := &appsv1.Deployment{ObjectMeta: the.OperatorObject(spec.Name), Spec: spec.Spec}
		deployment.Spec.Template.Spec.Containers[0].Image = k.Image(operatorNamed(t, spec.Name))
		k.Create(addWebhooks(t, deployment, csv.Spec.WebhookDefinitions)...)
		k.Create(deployment)
	}
	k.WaitStarted(harness.Operators...)
	waitWebhookAnswers(t.Context(), k)

	k.CreateYAML(csv.Annotations["operatorframework.io/initialization-resource"])
	waitHealthy(k)
	for _, op := range harness.Operators {
		waitDeployment(k, op, corev1.ConditionTrue)
	}
	k.AssertQuiet(the.HyperConverged(), the.SSP(), the.CDI(), the.DataSource("fedora"))
	uninstall(k)
}

func operatorNamed(t *testing.T, name string) harness.Operator {
	t.Helper()
	i := slices.IndexFunc(harness.Operators, func(op harness.Operator) bool { return op.Name() == name })
	require.NotEqual(t, -1, i, "no operator is named %s", name)
	return harness.Operators[i]
}

// permissionsOf returns the ServiceAccounts, roles and bindings that OLM would create.
func permissionsOf(strategy olmv1alpha1.StrategyDetailsDeployment) []client.Object {
	var objects []client.Object
	subjects := func(account string) []rbacv1.Subject {
		return []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: harness.OperatorNamespace, Name: account}}
	}
	for _, deployment := range strategy.DeploymentSpecs {
		objects = append(objects, &corev1.ServiceAccount{ObjectMeta: the.OperatorObject(deployment.Spec.Template.Spec.ServiceAccountName)})
	}
	for _, p := range strategy.Permissions {
		name := the.OperatorObject("csv-" + p.ServiceAccountName)
		objects = append(objects,
			&rbacv1.Role{ObjectMeta: name, Rules: p.Rules},
			&rbacv1.RoleBinding{ObjectMeta: name, Subjects: subjects(p.ServiceAccountName), RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name.Name}})
	}
	for _, p := range strategy.ClusterPermissions {
		name := metav1.ObjectMeta{Name: "csv-" + p.ServiceAccountName}
		objects = append(objects,
			&rbacv1.ClusterRole{ObjectMeta: name, Rules: p.Rules},
			&rbacv1.ClusterRoleBinding{ObjectMeta: name, Subjects: subjects(p.ServiceAccountName), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: name.Name}})
	}
	return objects
}

// addWebhooks mounts a certificate where OLM would, and returns the Secret, Service and configuration that go with it.
func addWebhooks(t *testing.T, deployment *appsv1.Deployment, all []olmv1alpha1.WebhookDescription) []client.Object {
	t.Helper()
	service := &corev1.Service{
		ObjectMeta: the.OperatorObject(deployment.Name + "-service"),
		Spec:       corev1.ServiceSpec{Selector: deployment.Spec.Selector.MatchLabels},
	}
	secret := tlsSecret(t, service.Name+"-cert", service.Name)
	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "csv-" + deployment.Name}}
	for _, hook := range all {
		if hook.DeploymentName == deployment.Name {
			service.Spec.Ports = []corev1.ServicePort{{Port: hook.ContainerPort, TargetPort: *hook.TargetPort}}
			configuration.Webhooks = append(configuration.Webhooks, hook.GetValidatingWebhook(harness.OperatorNamespace, nil, secret.Data[corev1.TLSCertKey]))
		}
	}

	pod := &deployment.Spec.Template.Spec
	pod.Volumes = append(pod.Volumes, corev1.Volume{
		Name: "webhook-cert", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret.Name}},
	})
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{
		Name: "webhook-cert", MountPath: "/tmp/k8s-webhook-server/serving-certs",
	})
	return []client.Object{secret, service, configuration}
}
