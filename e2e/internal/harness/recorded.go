package harness

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Report is a status that a real peer was seen to write.
type Report struct {
	// conditions are Type=Status, separated by spaces. They share the reason and the message.
	conditions, reason, Message string
	// complete marks the only report with which KubeVirt catches up with its generation and its version.
	complete bool
}

// What KubeVirt 1.8 reports.
var (
	KubeVirtDeploying = Report{"Available=False Progressing=True Degraded=False", "DeploymentInProgress", "Deploying version v1.8.4", false}
	KubeVirtReady     = Report{"Available=True Progressing=False Degraded=False", "AllComponentsReady", "All components are ready.", true}
	KubeVirtUpdating  = Report{"Available=True Progressing=True Degraded=True", "UpdateInProgress", "Transitioning from previous version", false}
	KubeVirtFailed    = Report{
		"Available=False Progressing=False Degraded=True Synchronized=False", "DeploymentFailed", "daemonSet virt-handler rollout failed", false,
	}
	// KubeVirtIgnored is all that a resource outside virt-operator's namespace gets.
	KubeVirtIgnored = Report{"Synchronized=False", "ExistingDeployment", "There is an active KubeVirt deployment", false}
)

// Replay does the part of virt-operator at the given version: it waits for the resource, and writes the report.
func (c *Cluster) Replay(kubeVirt *unstructured.Unstructured, report Report, version string) {
	c.t.Helper()
	c.WaitExists(kubeVirt)
	c.PatchStatus(kubeVirt, `{status: `+report.status(version, kubeVirt.GetGeneration())+`}`)
}

// status returns the report as YAML.
func (r Report) status(version string, generation int64) string {
	var conditions []string
	for condition := range strings.FieldsSeq(r.conditions) {
		conditionType, status, _ := strings.Cut(condition, "=")
		conditions = append(conditions, fmt.Sprintf(`{type: %s, status: %q, reason: %s, message: %q}`, conditionType, status, r.reason, r.Message))
	}
	status := fmt.Sprintf(`operatorVersion: %s, targetKubeVirtVersion: %[1]s, conditions: [%s]`, version, strings.Join(conditions, ", "))
	if r.complete {
		status += fmt.Sprintf(`, observedKubeVirtVersion: %s, observedGeneration: %d`, version, generation)
	}
	return `{` + status + `}`
}

// ServeKubeVirt installs what KubeVirt's own manifest does, as far as Keelson looks at it: the kind,
// and the Deployment of virt-operator, which it returns.
func (c *Cluster) ServeKubeVirt(namespace, version string) *appsv1.Deployment {
	c.t.Helper()
	deployment := c.PeerOperator(namespace, "virt-operator", version, map[string]string{"kubevirt.io": "virt-operator"})
	c.Serve(KubeVirt)
	return deployment
}

// PeerOperator creates the Deployment of another project's operator, which runs no pod. On a sandbox,
// where no controller would undo that, its status says that it has a ready one.
func (c *Cluster) PeerOperator(namespace, name, version string, labels map[string]string) *appsv1.Deployment {
	c.t.Helper()
	deployment := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels},
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(0)),
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: name, Image: "registry.example/" + name + ":" + version}}},
			},
		},
	}
	c.Create(deployment)
	if !onKind() {
		c.PatchStatus(deployment, `{status: {replicas: 1, readyReplicas: 1}}`)
	}
	return deployment
}
