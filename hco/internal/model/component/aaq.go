package component

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

// +kubebuilder:rbac:groups=aaq.kubevirt.io,resources=aaqs,verbs=get;list;watch;create;patch;delete

// aaq is the application-aware quota, which counts a virtual machine in place of its pods.
var aaq = Component{
	GroupVersionKind: schema.GroupVersionKind{Group: "aaq.kubevirt.io", Version: "v1alpha1", Kind: "AAQ"},
	CRD:              "aaqs.aaq.kubevirt.io",
	Name:             "aaq-kubevirt-hyperconverged",
	Role:             "quota-management",
	Peer:             &Peer{},
	Enabled:          wantsQuota,
	OmitIfAbsent:     true,
	VersionField:     "observedVersion",
	VersionEnv:       "AAQ_VERSION",
	OverrideField:    "aaq",
	TLSField:         usualTLSField,
	Spec:             renderAAQ,
}

func wantsQuota(spec hcov1.HyperConvergedSpec) bool {
	return api.OrZero(spec.EnableApplicationAwareQuota)
}

type aaqSpec struct {
	ImagePullPolicy    corev1.PullPolicy       `json:"imagePullPolicy"`
	PriorityClass      string                  `json:"priorityClass"`
	Infra              api.NodePlacement       `json:"infra,omitzero"`
	Workload           api.NodePlacement       `json:"workload,omitzero"`
	CertConfig         hcov1.CertConfig        `json:"certConfig,omitzero"`
	TLSSecurityProfile *api.TLSSecurityProfile `json:"tlsSecurityProfile"`
	NamespaceSelector  *metav1.LabelSelector   `json:"namespaceSelector,omitempty"`
	Configuration      struct {
		AllowClusterQuota bool `json:"allowApplicationAwareClusterResourceQuota,omitempty"`
		Calculator        struct {
			Name string `json:"configName"`
		} `json:"vmiCalculatorConfiguration"`
	} `json:"configuration"`
}

func renderAAQ(in settings.Input) (any, field.ErrorList) {
	config := api.OrZero(in.Spec.ApplicationAwareConfig)
	certs, problems := settings.CertConfig(in.Spec)
	spec := &aaqSpec{
		ImagePullPolicy:    corev1.PullIfNotPresent,
		PriorityClass:      PriorityClass.Name,
		Infra:              api.OrZero(in.Spec.Infra.NodePlacement),
		Workload:           api.OrZero(in.Spec.Workloads.NodePlacement),
		CertConfig:         certs,
		TLSSecurityProfile: settings.TLSProfile(in.Spec),
		NamespaceSelector:  config.NamespaceSelector,
	}
	spec.Configuration.AllowClusterQuota = api.OrZero(config.AllowApplicationAwareClusterResourceQuota)
	spec.Configuration.Calculator.Name = cmp.Or(config.VMICalcConfigName, "DedicatedVirtualResources")
	if wantsQuota(in.Spec) { // A selector that nothing reads is no mistake.
		path := settings.SpecPath.Child("applicationAwareConfig", "namespaceSelector")
		problems = append(problems, validation.ValidateLabelSelector(config.NamespaceSelector, validation.LabelSelectorValidationOptions{}, path)...)
	}
	return spec, slices.Concat(problems, settings.CheckTLS(in.Spec), settings.CheckInfra(in.Spec), settings.CheckWorkloads(in.Spec))
}
