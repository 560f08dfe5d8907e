package operand

import (
	"slices"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/templates"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datasources;dataimportcrons,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=namespaces;persistentvolumeclaims,verbs=get;list;watch

// goldenImages are a DataSource for each well-known operating system, and a cron for each template.
var goldenImages = Operand{
	Owns:      []*Kind{DataImportCron, DataSource},
	Follows:   []Subscription{{Kind: Namespace}, {Kind: PVC, FieldSelector: "metadata.namespace=" + sspv1.GoldenImagesNamespace}},
	Consults:  []*Kind{CDI, CDIConfig},
	Needs:     []*Kind{DataImportCron, DataSource},
	Essential: true,
	app:       dataSourcesApp,
	reads:     readGoldenImages,
	decide:    planGoldenImages,
}

// wellKnownImages are the names that the common templates boot from, by architecture.
var wellKnownImages = templates.Images()

func readGoldenImages(in Input) []Ref {
	images := newImageSet(in, nil)
	var refs []Ref
	for _, img := range images.all {
		refs = append(refs, img.dataSource)
		if img.target != nil {
			refs = append(refs, goldenPVCOf(img.dataSource))
		}
	}
	for _, cron := range slices.Concat(templatedCrons(in)...) {
		if dataSource := dataSourceOf(cron); images.byDataSource[dataSource] != nil {
			refs = append(refs, goldenPVCOf(dataSource))
		}
		if validate(cron) != nil {
			continue // Its names may not even make a request.
		}
		refs = append(refs, DataImportCron.refTo(cron), Namespace.Ref("", cron.Namespace))
		if alias, isVariant := aliasFor(cron); isVariant {
			refs = append(refs, dataSourceOf(cron), alias)
		}
	}
	return refs
}

func planGoldenImages(in Input, observed Observed) Plan {
	problems := CheckArchitectures(in.SSP.Spec)
	if _, known := wellKnownImages[architecture(in)]; !known || len(problems) > 0 {
		finding := health.Findingf(health.InvalidSpec, "There are no golden images for architecture %q", architecture(in))
		if len(problems) > 0 {
			finding.Message = problems[0].Error()
		}
		return Plan{Spared: slices.Concat(observed.Ours(DataImportCron), observed.Ours(DataSource)), Findings: []health.Finding{finding}}
	}

	images, findings := resolveImages(in, observed)
	plan := imagePlan{Plan: Plan{Findings: findings}, cdi: observed.cdi()}
	for _, img := range images {
		if img.predecessor != nil {
			plan.Spared = append(plan.Spared, img.predecessor.dataSource)
		}
		switch {
		case img.target != nil:
			plan.addAlias(img, in, observed)
		case img.wellKnown, img.cron != nil && (img.architecture != "" || img.predecessor != nil):
			plan.addDataSource(img, in, observed)
		default: // CDI makes the DataSource, for the cron. It may still be ours from another mode or architecture.
			plan.Spared = append(plan.Spared, img.dataSource)
			plan.addCron(img, observed)
		}
	}
	return plan.Plan
}

// imagePlan is the plan for the golden images, while it is being made.
type imagePlan struct {
	Plan
	cdi cdiState
}

func (p *imagePlan) addDataSource(img *image, in Input, observed Observed) {
	switch {
	case observed.isForeign(img.dataSource) && !madeForOurCron(img, observed):
		p.addInTheWay(img.dataSource)
		p.Spared = append(p.Spared, img.crons()...)

	case !updatesAutomatically(img, observed):
		pvc := goldenPVC(img, observed)
		p.takeBack(img, cdiv1.DataSourceSource{PVC: &cdiv1.Reference{Namespace: pvc.Namespace, Name: pvc.Name}}, in, observed)

	case len(img.formerCrons()) > 0 && (img.frozen || img.alias == nil):
		// An alias is the only record of where its image is, so it stays until the cron there is replaced.
		p.Spared = append(p.Spared, img.dataSource)
		p.addCron(img, observed)

	default:
		p.Wants = append(p.Wants, wantHandedOver(img, observed))
		p.addCron(img, observed)
	}
}

func (p *imagePlan) addAlias(img *image, in Input, observed Observed) {
	switch target := img.target.dataSource; {
	case observed.isForeign(img.dataSource) && !madeForOurCron(img, observed):
		p.addInTheWay(img.dataSource)
	case isAwaited(img, observed):
		p.Spared = append(p.Spared, img.running...)
	default:
		p.takeBack(img, cdiv1.DataSourceSource{DataSource: &cdiv1.Reference{Namespace: target.Namespace, Name: target.Name}}, in, observed)
	}
}

func (p *imagePlan) takeBack(img *image, source cdiv1.DataSourceSource, in Input, observed Observed) {
	p.Wants = append(p.Wants, wantTakenBack(img, source, in, observed))
	// CDI may delete a DataSource with the cron that its label names. So the label goes first.
	if _, labelled := observed.label(img.dataSource, cdiv1.LabelDataImportCron); labelled || img.frozen {
		p.Spared = append(p.Spared, img.running...)
	}
}

func (p *imagePlan) addCron(img *image, observed Observed) {
	switch {
	case img.frozen:
		p.Spared = append(p.Spared, img.crons()...)
	case observed.isForeign(DataImportCron.refTo(img.cron)):
		p.addInTheWay(DataImportCron.refTo(img.cron))
		p.Spared = append(p.Spared, img.crons()...)
	default:
		p.addWhenServed(wantCron(img.cron, img.crons(), observed, p.cdi), p.cdi.whyNotYet(img.cron), observed)
	}
}

// addWhenServed leaves an image's crons as they are while there is a reason not to make a new one.
func (p *imagePlan) addWhenServed(want Want, whyNotYet string, observed Observed) {
	if whyNotYet == "" || observed.exists(want.Ref()) && len(want.Replaces) == 0 {
		p.Wants = append(p.Wants, want)
		return
	}
	p.Spared = append(p.Spared, Plan{Wants: []Want{want}}.Claims()...)
	p.Findings = append(p.Findings, health.Findingf(health.WaitingForCDI, "Crons cannot be made yet: %s", whyNotYet))
}

func (p *Plan) addInTheWay(ref Ref) {
	p.Findings = append(p.Findings, health.Finding{Reason: health.InTheWay, Message: apply.InTheWay(ref.String())})
}
