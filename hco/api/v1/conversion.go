package v1

import apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

// Conversion returns the CRD's conversion stanza, without a CA, for an hco-operator in the given namespace.
// The Service publishes unready addresses, so an operator that reports a failing stack still converts.
func Conversion(namespace string) *apiextensionsv1.CustomResourceConversion {
	return &apiextensionsv1.CustomResourceConversion{
		Strategy: apiextensionsv1.WebhookConverter,
		Webhook: &apiextensionsv1.WebhookConversion{
			ConversionReviewVersions: []string{"v1"},
			ClientConfig: &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{
				Namespace: namespace, Name: "hco-operator-webhook", Port: new(int32(9444)), Path: new(ConversionPath),
			}},
		},
	}
}

// ConversionPath is where hco-operator converts between v1 and v1beta1.
const ConversionPath = "/convert"
