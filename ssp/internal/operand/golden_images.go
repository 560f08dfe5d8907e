package operand

import (
	"slices"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datasources;dataimportcrons,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=namespaces;persistentvolumeclaims,verbs=get;list;watch

// goldenImages are a DataSource for each well-known operating system, and a cron for each template.
var goldenImages = Operand{
	Owns:      []*Kind{DataImportCron, DataSource},
	Follows:   []Subscription{{Kind: Namespace}, {Kind: PVC, FieldSelector: "metadata.namespace=" + sspv1.GoldenImagesNamespace}},
	Needs:     []*Kind{DataImportCron, DataSource},
	Essential: true,
	app:       dataSourcesApp,
	reads:     readGoldenImages,
	decide:    planGoldenImages,
}

// wellKnownImages are the names that the common templates boot from, by architecture.
var wellKnownImages = map[string][]string{
	"amd64": {
		"centos-stream9", "centos6", "fedora", "opensuse", "rhel7", "rhel8", "rhel9", "ubuntu",
		"win10", "win11", "win2k16", "win2k19", "win2k22", "win2k25",
	},
	"arm64": {"centos-stream9", "fedora", "rhel9", "ubuntu"},
	"s390x": {"centos-stream9", "fedora", "rhel8", "rhel9", "ubuntu"},
}

// image is one DataSource, with all that bears on it.
type image struct {
	dataSource Ref
	// wellKnown means that SSP makes the DataSource. CDI makes the others, for their crons.
	wellKnown bool
	// cron is the one that a template asks for, if any.
	cron *cdiv1.DataImportCron
	// frozen means that its template is broken, so it keeps whatever cron it has.
	frozen bool
}

func readGoldenImages(in Input) []Ref {
	wellKnown := wellKnownDataSources(in)
	refs := slices.Clone(wellKnown)
	for _, cron := range templatedCrons(in) {
		if dataSource := dataSourceOf(cron); slices.Contains(wellKnown, dataSource) {
			refs = append(refs, goldenPVCOf(dataSource))
		}
		if validate(cron) == nil { // Otherwise its names may not even make a request.
			refs = append(refs, DataImportCron.refTo(cron), Namespace.Ref("", cron.Namespace))
		}
	}
	return refs
}

func planGoldenImages(in Input, observed Observed) Plan {
	if _, known := wellKnownImages[architecture(in)]; !known {
		return Plan{
			Spared:   slices.Concat(observed.Ours(DataImportCron), observed.Ours(DataSource)),
			Findings: []health.Finding{health.Findingf(health.InvalidSpec, "There are no golden images for architecture %q", architecture(in))},
		}
	}

	images, findings := resolveImages(in, observed)
	plan := Plan{Findings: findings}
	for _, img := range images {
		if img.wellKnown {
			plan.addWellKnown(img, in, observed)
		} else {
			plan.Spared = append(plan.Spared, img.dataSource) // It may have been well known on another architecture.
			plan.addCron(img, observed)
		}
	}
	return plan
}

func (p *Plan) addWellKnown(img *image, in Input, observed Observed) {
	switch {
	case observed.isForeign(img.dataSource) && !madeForOurCron(img, observed):
		p.addInTheWay(img.dataSource)
		p.Spared = append(p.Spared, cronsOf(img.dataSource, observed)...)

	case updatesAutomatically(img, observed):
		p.Wants = append(p.Wants, wantHandedOver(img, observed))
		p.addCron(img, observed)

	default:
		p.Wants = append(p.Wants, wantTakenBack(img, in, observed))
		// CDI may delete a DataSource with the cron that its label names. So the label goes first.
		if _, labelled := observed.label(img.dataSource, cdiv1.LabelDataImportCron); labelled || img.frozen {
			p.Spared = append(p.Spared, cronsOf(img.dataSource, observed)...)
		}
	}
}

func (p *Plan) addCron(img *image, observed Observed) {
	switch {
	case img.frozen:
		p.Spared = append(p.Spared, cronsOf(img.dataSource, observed)...)
	case observed.isForeign(DataImportCron.refTo(img.cron)):
		p.addInTheWay(DataImportCron.refTo(img.cron))
		p.Spared = append(p.Spared, cronsOf(img.dataSource, observed)...)
	default:
		p.Wants = append(p.Wants, wantCron(img.cron, observed))
	}
}

func (p *Plan) addInTheWay(ref Ref) {
	p.Findings = append(p.Findings, health.Finding{Reason: health.InTheWay, Message: apply.InTheWay(ref.String())})
}

func wellKnownDataSources(in Input) []Ref {
	var refs []Ref
	for _, name := range wellKnownImages[architecture(in)] {
		refs = append(refs, DataSource.Ref(sspv1.GoldenImagesNamespace, name))
	}
	return refs
}

// architecture returns the cluster's default: the control plane's, if that is known.
func architecture(in Input) string {
	if cluster := in.SSP.Spec.Cluster; cluster != nil {
		if all := slices.Concat(cluster.ControlPlaneArchitectures, cluster.WorkloadArchitectures); len(all) > 0 {
			return all[0]
		}
	}
	return in.Architecture
}
