package golden

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

type template = sspv1.DataImportCronTemplate

var (
	fedora     = operand.DataSource.Ref(sspv1.GoldenImagesNamespace, "fedora")
	fedoraCron = operand.DataImportCron.Ref(sspv1.GoldenImagesNamespace, "fedora-cron")
)

func fedoraTemplate(edits ...func(*template)) template {
	t := template{
		ObjectMeta: api.ObjectMeta{Name: fedoraCron.Name},
		Spec: cdiv1.DataImportCronSpec{
			Schedule:          "0 0 * * *",
			ManagedDataSource: fedora.Name,
			Template: cdiv1.DataVolumeTemplate{Spec: cdiv1.DataVolumeSpec{
				Source:  &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://registry.example/fedora"}},
				Storage: storage("1Gi"),
			}},
		},
	}
	for _, edit := range edits {
		edit(&t)
	}
	return t
}

func storage(size string) *cdiv1.StorageSpec {
	return &cdiv1.StorageSpec{Resources: corev1.VolumeResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)},
	}}
}

func input(templates ...template) operand.Input {
	ssp := &sspv1.SSP{}
	ssp.Spec.CommonTemplates.DataImportCronTemplates = templates
	return operand.Input{Settings: operand.Settings{Architecture: "amd64"}, SSP: ssp}
}

func ours[T client.Object](obj T) T {
	operand.Owner.Mark(obj, &sspv1.SSP{})
	return obj
}

func cronFrom(t template) *cdiv1.DataImportCron { return templatedCrons(input(t))[0][0] }

// fedoraSource returns the DataSource, labelled for the named cron if there is one.
func fedoraSource(cron ...string) *cdiv1.DataSource {
	dataSource := &cdiv1.DataSource{ObjectMeta: fedora.Meta()}
	for _, name := range cron {
		dataSource.Labels = map[string]string{cdiv1.LabelDataImportCron: name}
	}
	return dataSource
}

// running is the state in which the cron of fedoraTemplate maintains its DataSource.
func running() operand.Observed {
	return operand.Observed{fedora: ours(fedoraSource(fedoraCron.Name)), fedoraCron: ours(cronFrom(fedoraTemplate()))}
}

func wantFor(plan operand.Plan, ref operand.Ref) (operand.Want, bool) {
	if i := slices.IndexFunc(plan.Wants, func(w operand.Want) bool { return w.Ref() == ref }); i >= 0 {
		return plan.Wants[i], true
	}
	return operand.Want{}, false
}
