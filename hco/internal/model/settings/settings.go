package settings

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/api"
)

// The paths from which messages name a field of the HyperConverged.
var (
	SpecPath        = field.NewPath("spec")
	AnnotationsPath = field.NewPath("metadata", "annotations")
)

// ComponentStrategy returns the strategy for KubeVirt and CDI. Outside an uninstall it blocks, so that their own
// operators refuse a deletion by mistake even while hco-operator is down.
func ComponentStrategy(in Input) api.UninstallStrategy {
	if in.DeletionTimestamp == nil {
		return api.BlockUninstallIfWorkloadsExist
	}
	return UninstallStrategy(in.Spec)
}

// UninstallStrategy returns the strategy in force. Anything but an explicit RemoveWorkloads blocks.
func UninstallStrategy(spec hcov1.HyperConvergedSpec) api.UninstallStrategy {
	if spec.UninstallStrategy == api.RemoveWorkloads {
		return api.RemoveWorkloads
	}
	return api.BlockUninstallIfWorkloadsExist
}

// CertConfig returns the certificate lifetimes in canonical form.
func CertConfig(spec hcov1.HyperConvergedSpec) (hcov1.CertConfig, field.ErrorList) {
	c, path := spec.CertConfig, SpecPath.Child("certConfig")
	problems := slices.Concat(
		Canonicalize(&c.CA.Duration, path.Child("ca", "duration")),
		Canonicalize(&c.CA.RenewBefore, path.Child("ca", "renewBefore")),
		Canonicalize(&c.Server.Duration, path.Child("server", "duration")),
		Canonicalize(&c.Server.RenewBefore, path.Child("server", "renewBefore")),
	)
	return c, append(problems, checkLifetimes(c, path)...)
}

// Canonicalize spells a duration as a component's operator would write it back: 90m becomes 1h30m0s.
func Canonicalize(d *api.Duration, path *field.Path) field.ErrorList {
	if *d == "" {
		return nil
	}
	parsed, err := d.Parse()
	if err != nil {
		return field.ErrorList{field.Invalid(path, *d, "must be a duration, such as 1h30m")}
	}
	*d = api.Duration(parsed.String())
	return nil
}

// checkLifetimes repeats the schema's rules, which upstream's CRD lacks. What is unset or unreadable passes.
func checkLifetimes(c hcov1.CertConfig, path *field.Path) (problems field.ErrorList) {
	atLeast := func(value, minimum api.Duration, minimumName string, at ...string) {
		v, valueErr := value.Parse()
		if m, err := minimum.Parse(); err == nil && valueErr == nil && v < m {
			problems = append(problems, field.Invalid(path.Child(at[0], at[1]), value, "must be at least "+minimumName))
		}
	}
	const shortest = "10m"
	atLeast(c.CA.RenewBefore, shortest, shortest, "ca", "renewBefore")
	atLeast(c.Server.RenewBefore, shortest, shortest, "server", "renewBefore")
	atLeast(c.CA.Duration, c.CA.RenewBefore, "ca.renewBefore", "ca", "duration")
	atLeast(c.Server.Duration, c.Server.RenewBefore, "server.renewBefore", "server", "duration")
	atLeast(c.CA.Duration, c.Server.Duration, "server.duration", "ca", "duration")
	return problems
}

// CheckInfra checks the placement of the infrastructure pods.
func CheckInfra(spec hcov1.HyperConvergedSpec) field.ErrorList {
	return checkPlacement(spec.Infra.NodePlacement, SpecPath.Child("infra"))
}

// CheckWorkloads checks the placement of the workloads.
func CheckWorkloads(spec hcov1.HyperConvergedSpec) field.ErrorList {
	return checkPlacement(spec.Workloads.NodePlacement, SpecPath.Child("workloads"))
}

// checkPlacement refuses a required node affinity that the scheduler could not parse.
func checkPlacement(placement *api.NodePlacement, parent *field.Path) field.ErrorList {
	required := topology.RequiredNodes(placement)
	if required == nil {
		return nil
	}
	if _, err := nodeaffinity.NewNodeSelector(required); err != nil {
		path := parent.Child("nodePlacement", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return nil
}
