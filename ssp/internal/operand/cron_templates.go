package operand

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/schedule"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
)

// templatedCrons returns a cron for each template, usable or not. A template's finalizers are left
// out: nobody would ever remove them.
func templatedCrons(in Input) []*cdiv1.DataImportCron {
	var crons []*cdiv1.DataImportCron
	for _, template := range in.SSP.Spec.CommonTemplates.DataImportCronTemplates {
		cron := &cdiv1.DataImportCron{
			ObjectMeta: metav1.ObjectMeta{
				Name:        template.Name,
				Namespace:   cmp.Or(template.Namespace, sspv1.GoldenImagesNamespace),
				Labels:      maps.Clone(template.Labels),
				Annotations: maps.Clone(template.Annotations),
			},
			Spec: *template.Spec.DeepCopy(),
		}
		delete(cron.Annotations, sspv1.AnnotationArchitectures)
		crons = append(crons, cron)
	}
	return crons
}

// resolveImages matches the templates to DataSources, and reports those that cannot be used.
func resolveImages(in Input, observed Observed) ([]*image, []health.Finding) {
	var images imageList
	for _, dataSource := range wellKnownDataSources(in) {
		images.at(dataSource).wellKnown = true
	}

	var findings []health.Finding
	var broken []*cdiv1.DataImportCron
	// Of several templates for one DataSource, the last wins.
	for _, cron := range slices.Backward(templatedCrons(in)) {
		img := images.at(dataSourceOf(cron))
		if img.cron != nil {
			continue
		}
		if err := cmp.Or(validate(cron), checkNamespace(cron, observed), images.checkUnique(cron)); err != nil {
			findings = append(findings, health.Findingf(health.InvalidTemplate, "Cron template %q: %v", cron.Name, err))
			broken = append(broken, cron)
			continue
		}
		img.cron = cron
	}

	for _, cron := range broken {
		images.freeze(dataSourceOf(cron))
		// The mistake may be in the very fields that led to its last good cron.
		for _, ref := range observed.Ours(DataImportCron) {
			if ref.Name == cron.Name && !images.wantsCron(ref) {
				images.freeze(dataSourceOf(observed.cron(ref)))
			}
		}
	}
	return images, findings
}

// imageList keeps the order in which images were first mentioned.
type imageList []*image

// at returns the image of a DataSource, which it adds if need be.
func (l *imageList) at(dataSource Ref) *image {
	if i := slices.IndexFunc(*l, func(img *image) bool { return img.dataSource == dataSource }); i >= 0 {
		return (*l)[i]
	}
	img := &image{dataSource: dataSource}
	*l = append(*l, img)
	return img
}

// freeze yields to a usable template for the same DataSource.
func (l *imageList) freeze(dataSource Ref) {
	img := l.at(dataSource)
	img.frozen = img.cron == nil
}

func (l *imageList) wantsCron(ref Ref) bool {
	return slices.ContainsFunc(*l, func(img *image) bool { return img.cron != nil && DataImportCron.refTo(img.cron) == ref })
}

// checkUnique keeps two templates from replacing each other's cron for ever.
func (l *imageList) checkUnique(cron *cdiv1.DataImportCron) error {
	if l.wantsCron(DataImportCron.refTo(cron)) {
		return errors.New("a later template has the same name")
	}
	return nil
}

func checkNamespace(cron *cdiv1.DataImportCron, observed Observed) error {
	switch namespace := Namespace.Ref("", cron.Namespace); {
	case namespace == goldenNamespaceRef:
		return nil // That one is ours to provide.
	case !observed.exists(namespace):
		return fmt.Errorf("namespace %s does not exist", cron.Namespace)
	case observed.isTerminating(namespace):
		return fmt.Errorf("namespace %s is being deleted", cron.Namespace)
	default:
		return nil
	}
}

// validate checks what we rely on ourselves, and the schedule, which no schema can. The API server checks the rest.
func validate(cron *cdiv1.DataImportCron) error {
	return cmp.Or(
		invalid("name", cron.Name, validation.IsDNS1123Subdomain),
		invalid("name", cron.Name, validation.IsValidLabelValue),
		invalid("namespace", cron.Namespace, validation.IsDNS1123Label),
		invalid("managedDataSource", cron.Spec.ManagedDataSource, validation.IsDNS1123Subdomain),
		invalid("schedule", cron.Spec.Schedule, scheduleProblems),
	)
}

func invalid(field, value string, check func(string) []string) error {
	if problems := check(value); len(problems) > 0 {
		return fmt.Errorf("%s %q is invalid: %s", field, value, problems[0])
	}
	return nil
}

func scheduleProblems(expression string) []string {
	if err := schedule.Validate(expression); err != nil {
		return []string{err.Error()}
	}
	return nil
}
