package webhook

import (
	"net/http"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/cache"
)

// Conversion converts between the HyperConverged's versions on a port, for an operator in the given namespace.
func Conversion(port int, crd cache.Outline, namespace string) admission.Conversion {
	return admission.Conversion{Port: port, CRD: crd, Stanza: v1.Conversion(namespace), Handler: http.HandlerFunc(convert.Webhook)}
}
