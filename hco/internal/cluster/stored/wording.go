package stored

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/api"
)

// Wording names the fields in a message as its reader wrote them. Our messages are written for v1beta1.
type Wording struct{ inV1 bool }

// WordingOf is for the author of a request or of a file.
func WordingOf(written *unstructured.Unstructured) Wording { return Wording{convert.IsV1(written)} }

// Wording is for whoever last wrote the spec.
func (hc HyperConverged) Wording() Wording {
	if inV1, recorded := convert.SpecWrittenInV1(hc.HyperConverged); recorded {
		return Wording{inV1}
	}
	return Wording{convert.IsV1(hc.Stored)}
}

// Text rewords a message.
func (w Wording) Text(text string) string {
	if !w.inV1 {
		return text
	}
	return convert.V1Text(text)
}

// Texts rewords messages in place.
func (w Wording) Texts(texts []string) []string {
	for i := range texts {
		texts[i] = w.Text(texts[i])
	}
	return texts
}

// Problems returns a reworded copy.
func (w Wording) Problems(problems field.ErrorList) (reworded field.ErrorList) {
	for _, problem := range problems {
		problem := *problem
		if !strings.HasSuffix(problem.Field, "/jsonpatch]") { // A patch names the fields of a component.
			problem.Field, problem.Detail = w.Text(problem.Field), w.Text(problem.Detail)
		}
		reworded = append(reworded, &problem)
	}
	return reworded
}

// Status returns a reworded copy.
func (w Wording) Status(status v1beta1.HyperConvergedStatus) v1beta1.HyperConvergedStatus {
	if !w.inV1 {
		return status
	}
	status = *status.DeepCopy()
	for i, c := range status.Conditions {
		status.Conditions[i].Message = w.Text(c.Message)
	}
	for i, c := range status.Components {
		status.Components[i].Message, status.Components[i].Next = w.Text(c.Message), w.Text(c.Next)
	}
	for n, image := range status.DataImportCronTemplates {
		status.DataImportCronTemplates[n].Status.Next = w.Text(image.Status.Next)
		for i, c := range image.Status.Conditions {
			image.Status.Conditions[i].Message = w.Text(c.Message)
		}
	}
	unlisted := api.OrZero(status.GoldenImages).Unlisted
	for i, image := range unlisted {
		unlisted[i].Message, unlisted[i].Next = w.Text(image.Message), w.Text(image.Next)
	}
	return status
}
