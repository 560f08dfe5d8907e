package golden

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/schedule"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// templatedCrons returns the crons of each template, usable or not. A template's finalizers are left
// out: nobody would ever remove them.
func templatedCrons(in operand.Input) [][]*cdiv1.DataImportCron {
	architectures := operand.ImageArchitectures(in)
	var crons [][]*cdiv1.DataImportCron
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
		if len(architectures) == 0 {
			crons = append(crons, []*cdiv1.DataImportCron{cron})
		} else {
			crons = append(crons, cronVariants(cron, template.Annotations[sspv1.AnnotationArchitectures], architectures))
		}
	}
	return crons
}

// resolveImages matches the templates to DataSources, and reports those that cannot be used.
func resolveImages(in operand.Input, observed operand.Observed) ([]*image, []finding.Finding) {
	images := newImageSet(in, observed)
	templates := templatedCrons(in)
	slices.Reverse(templates) // Of several for one DataSource, the last wins.

	var findings []finding.Finding
	var broken []*cdiv1.DataImportCron
	for _, cron := range slices.Concat(templates...) {
		if cron.Annotations[sspv1.AnnotationHeld] != "" {
			broken = append(broken, cron) // Whoever holds it also reports it.
			continue
		}
		if images.at(dataSourceOf(cron)).isTaken() {
			continue
		}
		if err := cmp.Or(validate(cron), checkNamespace(cron, observed), checkUnique(cron, images)); err != nil {
			f := finding.New(health.InvalidTemplate, "Cron template %q: %v", cron.Name, err)
			f.Part = keyOf(cron)
			findings, broken = append(findings, f), append(broken, cron)
			continue
		}
		images.addCron(cron)
	}

	for _, cron := range broken {
		images.freeze(cron)
		// The mistake may be in the very fields that led to its last good cron.
		for _, ref := range images.runningByName[cron.Name] {
			if !images.wantedCrons[ref] {
				images.freeze(cronIn(observed, ref))
			}
		}
		delete(images.runningByName, cron.Name) // Once is enough, however many templates have that name.
	}
	images.findPredecessors(observed)
	return images.all, findings
}

// checkUnique keeps two templates from replacing each other's cron for ever.
func checkUnique(cron *cdiv1.DataImportCron, images *imageSet) error {
	if images.wantedCrons[operand.DataImportCron.RefTo(cron)] {
		return errors.New("a later template has the same name")
	}
	return nil
}

func checkNamespace(cron *cdiv1.DataImportCron, observed operand.Observed) error {
	switch namespace := operand.Namespace.Ref("", cron.Namespace); {
	case namespace == operand.GoldenNamespace:
		return nil // That one is ours to provide.
	case !observed.Exists(namespace):
		return fmt.Errorf("namespace %s does not exist", cron.Namespace)
	case observed.IsTerminating(namespace):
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
