package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

var (
	specPath        = field.NewPath("spec")
	annotationsPath = field.NewPath("metadata", "annotations")
)

// UninstallStrategy returns the strategy in force. Anything but an explicit RemoveWorkloads blocks.
func UninstallStrategy(spec hcov1.HyperConvergedSpec) api.UninstallStrategy {
	if spec.UninstallStrategy == api.RemoveWorkloads {
		return api.RemoveWorkloads
	}
	return api.BlockUninstallIfWorkloadsExist
}

// WorkloadsBlockDeletion reports whether a request to delete the HyperConverged must be refused while there are any.
func WorkloadsBlockDeletion(hc *hcov1.HyperConverged) bool {
	return UninstallStrategy(hc.Spec) != api.RemoveWorkloads && hc.Annotations[hcov1.AnnotationAbandonUninstall] != "true"
}

// certConfig returns the certificate lifetimes in canonical form.
func certConfig(spec hcov1.HyperConvergedSpec) (hcov1.CertConfig, field.ErrorList) {
	c, path := spec.CertConfig, specPath.Child("certConfig")
	problems := slices.Concat(
		canonicalize(&c.CA.Duration, path.Child("ca", "duration")),
		canonicalize(&c.CA.RenewBefore, path.Child("ca", "renewBefore")),
		canonicalize(&c.Server.Duration, path.Child("server", "duration")),
		canonicalize(&c.Server.RenewBefore, path.Child("server", "renewBefore")),
	)
	return c, append(problems, checkLifetimes(c, path)...)
}

// canonicalize spells a duration as a component's operator would write it back: 90m becomes 1h30m0s.
func canonicalize(d *api.Duration, path *field.Path) field.ErrorList {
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

func checkInfra(spec hcov1.HyperConvergedSpec) field.ErrorList {
	return checkPlacement(spec.Infra.NodePlacement, specPath.Child("infra"))
}

func checkWorkloads(spec hcov1.HyperConvergedSpec) field.ErrorList {
	return checkPlacement(spec.Workloads.NodePlacement, specPath.Child("workloads"))
}

// checkPlacement refuses a required node affinity that the scheduler could not parse.
func checkPlacement(placement *api.NodePlacement, parent *field.Path) field.ErrorList {
	required := requiredNodes(placement)
	if required == nil {
		return nil
	}
	if _, err := nodeaffinity.NewNodeSelector(required); err != nil {
		path := parent.Child("nodePlacement", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return nil
}

func orZero[T any](pointer *T) T {
	if pointer == nil {
		var zero T
		return zero
	}
	return *pointer
}
