package webhook

import (
	"net/http"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/admission"
)

// Conversion converts between the HyperConverged's versions on a port, for an operator in the given namespace.
func Conversion(port int, namespace string) admission.Conversion {
	return admission.Conversion{Port: port, CRD: v1beta1.CRDName, Stanza: v1.Conversion(namespace), Handler: http.HandlerFunc(convert.Webhook)}
}
