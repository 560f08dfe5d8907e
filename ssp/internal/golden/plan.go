package golden

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datasources;dataimportcrons,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=namespaces;persistentvolumeclaims,verbs=get;list;watch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes,verbs=list;watch
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots,verbs=list;watch

// Images are a DataSource for each well-known operating system, and a cron for each template.
var Images = operand.Operand{
	Name:      "golden images",
	Owns:      []*operand.Kind{operand.DataImportCron, operand.DataSource},
	Follows:   followGoldenNamespace,
	Consults:  []*operand.Kind{operand.CDI, operand.CDIConfig},
	Needs:     []*operand.Kind{operand.DataImportCron, operand.DataSource},
	Essential: true,
	App:       operand.DataSourcesApp,
	Reads:     readGoldenImages,
	Lists:     ListImports,
	Decide:    planGoldenImages,
}

// PerImageKinds are those of which each image has an object or more.
var PerImageKinds = append([]*operand.Kind{operand.DataImportCron, operand.DataSource}, VolumeKinds...)

// followGoldenNamespace spares the requests that would find nothing in the way of an image, and those for its volumes.
func followGoldenNamespace(operand.Settings) (all []operand.Subscription) {
	for _, kind := range PerImageKinds {
		all = append(all, operand.Subscription{Kind: kind, Namespace: sspv1.GoldenImagesNamespace})
	}
	return all
}

func readGoldenImages(in operand.Input) []operand.Ref {
	images := newImageSet(in, nil)
	var refs []operand.Ref
	for _, img := range images.all {
		refs = append(refs, img.dataSource, goldenPVCOf(img.dataSource))
	}
	for _, cron := range slices.Concat(templatedCrons(in)...) {
		if validate(cron) != nil {
			continue // Its names may not even make a request.
		}
		refs = append(refs, operand.DataImportCron.RefTo(cron), operand.Namespace.Ref("", cron.Namespace))
		if alias, isVariant := aliasFor(cron); isVariant {
			refs = append(refs, dataSourceOf(cron), alias)
		}
	}
	return refs
}

func planGoldenImages(in operand.Input, observed operand.Observed) operand.Plan {
	problems := operand.CheckArchitectures(in.SSP.Spec)
	if _, known := operand.WellKnownImages[operand.DefaultArchitecture(in)]; !known || len(problems) > 0 {
		invalid := finding.New(finding.InvalidSpec, "There are no golden images for architecture %q", operand.DefaultArchitecture(in))
		if len(problems) > 0 {
			invalid.Message = problems[0].Error()
		}
		return operand.Plan{Spared: slices.Concat(observed.Ours(operand.DataImportCron), observed.Ours(operand.DataSource)), Findings: []finding.Finding{invalid}}
	}

	images, findings := resolveImages(in, observed)
	plan := imagePlan{Plan: operand.Plan{Findings: findings}, cdi: cdiIn(observed), imports: ImportsIn(observed)}
	for _, img := range images {
		img.lingers = plan.servesLastImport(img, observed)
	}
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
	plan.spareUsableDataSources(in, observed)
	plan.replaceUnsafeCrons(observed)

	// A cron must find its DataSource labelled for it, or CDI would make one without our marks.
	isCron := func(w operand.Want) bool { return w.Kind == operand.DataImportCron }
	dataSources := slices.DeleteFunc(slices.Clone(plan.Wants), isCron)
	crons := slices.DeleteFunc(plan.Wants, func(w operand.Want) bool { return !isCron(w) })
	plan.Wants = slices.Concat(dataSources, crons)
	return plan.Plan
}

// imagePlan is the plan for the golden images, while it is being made.
type imagePlan struct {
	operand.Plan
	cdi     cdiState
	imports Imports
}

func (p *imagePlan) addDataSource(img *image, in operand.Input, observed operand.Observed) {
	switch {
	case observed.IsForeign(img.dataSource) && !madeForOurCron(img, observed):
		p.addInTheWay(img, img.dataSource)
		p.Spared = append(p.Spared, img.crons()...)

	case wouldDropSource(img, observed):
		p.awaitConsent(img, img.dataSource)
		p.Spared = append(p.Spared, img.crons()...)

	case img.lingers:
		p.Wants = append(p.Wants, wantHandedOver(img, observed))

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

func (p *imagePlan) addAlias(img *image, in operand.Input, observed operand.Observed) {
	switch target := img.target.dataSource; {
	case observed.IsForeign(img.dataSource) && !madeForOurCron(img, observed):
		p.addInTheWay(img, img.dataSource)
	case wouldDropSource(img, observed):
		p.awaitConsent(img, img.dataSource)
	case isAwaited(img, observed):
		p.Spared = append(p.Spared, img.running...)
	default:
		p.takeBack(img, cdiv1.DataSourceSource{DataSource: &cdiv1.Reference{Namespace: target.Namespace, Name: target.Name}}, in, observed)
	}
}

func (p *imagePlan) takeBack(img *image, source cdiv1.DataSourceSource, in operand.Input, observed operand.Observed) {
	p.Wants = append(p.Wants, wantTakenBack(img, source, in, observed))
	if img.target != nil && img.target.lingers { // CDI keeps its label there, and the cron has nothing left to do.
		return
	}
	// CDI may delete a DataSource with the cron that its label names. So the label goes first.
	if _, labelled := observed.Label(img.dataSource, cdiv1.LabelDataImportCron); labelled || img.frozen {
		p.Spared = append(p.Spared, img.running...)
	}
}

func (p *imagePlan) addCron(img *image, observed operand.Observed) {
	switch {
	case img.frozen:
		p.Spared = append(p.Spared, img.crons()...)
	case observed.IsForeign(operand.DataImportCron.RefTo(img.cron)):
		p.addInTheWay(img, operand.DataImportCron.RefTo(img.cron))
		p.Spared = append(p.Spared, img.crons()...)
	case wouldDropCron(img, observed):
		p.awaitConsent(img, operand.DataImportCron.RefTo(img.cron))
		p.Spared = append(p.Spared, img.crons()...)
	default:
		if p.imports.mayLoseOne(img, observed) {
			holdCollection(img.cron)
		}
		p.addWhenServed(wantCron(img.cron, img.crons(), observed, p.cdi), p.cdi.whyNotYet(img.cron), observed)
	}
}

// addWhenServed leaves an image's crons as they are while there is a reason not to make a new one.
func (p *imagePlan) addWhenServed(want operand.Want, whyNotYet string, observed operand.Observed) {
	if whyNotYet == "" || observed.Exists(want.Ref()) && len(want.Replaces) == 0 {
		p.Wants = append(p.Wants, want)
		return
	}
	p.Spared = append(p.Spared, operand.Plan{Wants: []operand.Want{want}}.Claims()...)
	p.Findings = append(p.Findings, finding.New(health.WaitingForCDI, "Crons cannot be made yet: %s", whyNotYet))
}

// servesLastImport reports whether an image that has ended stays usable, since no PVC of the user's takes its place.
func (p *imagePlan) servesLastImport(img *image, observed operand.Observed) bool {
	_, found := p.imports.behind(img.holder(observed), observed)
	return found && !img.isTaken() && !img.frozen && !observed.Exists(goldenPVC(img, observed))
}

// spareUsableDataSources does the same for those that exist only for their image, such as one of an architecture.
func (p *imagePlan) spareUsableDataSources(in operand.Input, observed operand.Observed) {
	for _, ref := range p.unclaimed(operand.DataSource, observed) {
		if last, found := p.imports.behind(ref, observed); found && last.hasEnded(in) {
			p.Spared = append(p.Spared, ref)
		}
	}
}

// replaceUnsafeCrons is for an unwanted cron of upstream's or of release 0.1.0, with which CDI would delete the image.
// Its placeholder is unwanted too, but goes alone.
func (p *imagePlan) replaceUnsafeCrons(observed operand.Observed) {
	for _, ref := range p.unclaimed(operand.DataImportCron, observed) {
		if old := cronIn(observed, ref); retainsNone(old) {
			p.Wants = append(p.Wants, wantLastHolder(old, observed))
			p.Spared = append(p.Spared, dataSourceOf(old))
		}
	}
}

func (p *imagePlan) unclaimed(kind *operand.Kind, observed operand.Observed) []operand.Ref {
	return slices.DeleteFunc(observed.Ours(kind), sets.New(p.Claims()...).Has)
}

func (p *imagePlan) addInTheWay(img *image, ref operand.Ref) {
	f := finding.Foreign(ref.String())
	f.Part = img.cronKey()
	p.Findings = append(p.Findings, f)
}
