package catalog

import (
	"cmp"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/metrics"
	"keelson.dev/shared/tlsprofile"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
	server "keelson.dev/ssp/internal/validator"
)

const (
	validatorPort      = 9443
	validatorProbePort = 8081
	validatorCertDir   = "/etc/webhook/certs"
)

func (v validatorRefs) wantDeployment(in operand.Input, observed operand.Observed) operand.Want {
	selector := &metav1.LabelSelector{MatchLabels: validatorPods}
	deployment := &appsv1.Deployment{ObjectMeta: v.deployment.Meta(), Spec: appsv1.DeploymentSpec{
		Replicas: new(validatorReplicas(in)),
		Selector: selector,
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels.Merge(validatorPods, labels.Set{metrics.PodLabel: "true"})},
			Spec:       v.pod(in, selector),
		},
	}}
	want := operand.Want{Kind: operand.Deployment, Judge: judgeRollout, Intent: apply.Intent{Object: deployment, Whole: []string{
		"spec.template.spec.nodeSelector", "spec.template.spec.affinity", "spec.template.spec.tolerations",
		"spec.template.spec.imagePullSecrets",
	}}}
	live, exists := observed[v.deployment].(*appsv1.Deployment)
	if exists && observed.IsOurs(v.deployment) && !equality.Semantic.DeepEqual(live.Spec.Selector, selector) {
		want.Replaces = []client.Object{live} // A selector is immutable.
	}
	return want
}

func (v validatorRefs) pod(in operand.Input, peers *metav1.LabelSelector) corev1.PodSpec {
	var placement api.NodePlacement
	if spec := in.SSP.Spec.TemplateValidator; spec != nil && spec.Placement != nil {
		placement = *spec.Placement
	}
	var pullSecrets []corev1.LocalObjectReference
	for _, name := range in.ValidatorPullSecrets {
		pullSecrets = append(pullSecrets, corev1.LocalObjectReference{Name: name})
	}
	return corev1.PodSpec{
		ImagePullSecrets:   pullSecrets,
		ServiceAccountName: v.account.Name,
		Containers:         []corev1.Container{validatorContainer(in)},
		Volumes: []corev1.Volume{{Name: "tls", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
			SecretName: v.secret.Name,
			Items:      []corev1.KeyToPath{{Key: certs.Certificate, Path: certs.Certificate}, {Key: certs.Key, Path: certs.Key}},
		}}}},
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		NodeSelector: labels.Merge(labels.Set{corev1.LabelOSStable: "linux"}, placement.NodeSelector),
		Affinity:     placement.Affinity,
		Tolerations:  placement.Tolerations,
		TopologySpreadConstraints: []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: peers,
		}},
	}
}

func validatorContainer(in operand.Input) corev1.Container {
	probe := func(path string, period, failures int32) *corev1.Probe {
		return &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(validatorProbePort)}},
			PeriodSeconds: period, TimeoutSeconds: 5, FailureThreshold: failures,
		}
	}
	return corev1.Container{
		Name:            "webhook",
		Image:           in.ValidatorImage,
		ImagePullPolicy: corev1.PullIfNotPresent,
		Args:            append([]string{server.Command, "--webhook-cert-dir=" + validatorCertDir}, tlsFlags(in.SSP.Spec.TLSSecurityProfile)...),
		Env:             []corev1.EnvVar{{Name: server.NamespaceEnv, Value: in.Namespace}},
		Ports:           []corev1.ContainerPort{{Name: "webhook", ContainerPort: validatorPort}, {Name: "metrics", ContainerPort: metrics.Port}},
		VolumeMounts:    []corev1.VolumeMount{{Name: "tls", MountPath: validatorCertDir, ReadOnly: true}},
		ReadinessProbe:  probe("/readyz", 2, 3),
		LivenessProbe:   probe("/healthz", 10, 6),
		// It keeps answering until the API server has learnt that it is going.
		Lifecycle: &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 3}}},
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi"),
		}},
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
}

func tlsFlags(profile *api.TLSSecurityProfile) (flags []string) {
	version, ciphers := tlsprofile.Resolve(profile)
	if len(ciphers) > 0 {
		flags = append(flags, "--tls-ciphers="+strings.Join(ciphers, ","))
	}
	return append(flags, "--tls-min-version="+string(cmp.Or(version, api.VersionTLS12)))
}

// judgeRollout believes a Deployment's conditions only about its current generation.
func judgeRollout(obj client.Object) []finding.Finding {
	d, _ := obj.(*appsv1.Deployment)
	name, status, wanted := operand.Deployment.RefTo(d), d.Status, *d.Spec.Replicas
	current := status.ObservedGeneration >= d.Generation

	var findings []finding.Finding
	switch {
	case status.AvailableReplicas == 0:
		findings = append(findings, noReplica(name))
	case !current || status.UpdatedReplicas < wanted || status.Replicas > status.UpdatedReplicas || status.AvailableReplicas < wanted:
		findings = append(findings, finding.New(health.RollingOut, "%s does not have %d up-to-date and available replicas yet", name, wanted))
	}
	for _, c := range status.Conditions {
		stalled := c.Type == appsv1.DeploymentProgressing && c.Status == corev1.ConditionFalse
		if refused := c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue; current && (stalled || refused) {
			findings = append(findings, finding.Finding{
				Reason: health.RolloutFailed, ConditionReason: c.Reason, Message: fmt.Sprintf("%s: %s: %s", name, c.Reason, c.Message),
			})
		}
	}
	return findings
}

func noReplica(deployment operand.Ref) finding.Finding {
	return finding.New(finding.Waiting, "%s has no available replica", deployment)
}
