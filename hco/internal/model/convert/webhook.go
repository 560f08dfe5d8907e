package convert

import (
	"encoding/json"
	"fmt"
	"net/http"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/api/v1beta1"
)

// maxReviewBytes has room for a list of twenty of the largest objects that a cluster can store.
const maxReviewBytes = 32 << 20

// To holds the conversion into each API version.
var To = map[string]func(*unstructured.Unstructured) *unstructured.Unstructured{
	v1.GroupVersion.String():      ToV1,
	v1beta1.GroupVersion.String(): ToV1beta1,
}

// Webhook answers the API server's ConversionReviews.
func Webhook(w http.ResponseWriter, req *http.Request) {
	var review apiextensionsv1.ConversionReview
	if err := json.NewDecoder(http.MaxBytesReader(w, req.Body, maxReviewBytes)).Decode(&review); err != nil || review.Request == nil {
		http.Error(w, fmt.Sprintf("the body must be a ConversionReview with a request, of at most %d bytes", maxReviewBytes), http.StatusBadRequest)
		return
	}
	response := &apiextensionsv1.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	var err error
	if response.ConvertedObjects, err = convertAll(review.Request); err != nil {
		response.Result = metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
	}
	review.Request, review.Response = nil, response
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review) // It fails only if the caller has gone.
}

func convertAll(request *apiextensionsv1.ConversionRequest) (converted []runtime.RawExtension, _ error) {
	convert := To[request.DesiredAPIVersion]
	if convert == nil {
		return nil, fmt.Errorf("a HyperConverged has no version %q", request.DesiredAPIVersion)
	}
	for _, raw := range request.Objects {
		obj := &unstructured.Unstructured{}
		if err := obj.UnmarshalJSON(raw.Raw); err != nil {
			return nil, err
		}
		if To[obj.GetAPIVersion()] == nil {
			return nil, fmt.Errorf("a HyperConverged has no version %q", obj.GetAPIVersion())
		}
		obj = convert(obj)
		// Server-side apply asks about objects whose metadata it has pruned away, and then refuses an answer without any.
		if obj.Object["metadata"] == nil {
			obj.Object["metadata"] = map[string]any{}
		}
		converted = append(converted, runtime.RawExtension{Object: obj})
	}
	return converted, nil
}
