package plugin

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"keelson.dev/e2e/internal/harness"
)

var realCDI = harness.StandIn{GroupVersionKind: schema.GroupVersionKind{Group: "cdi.kubevirt.io", Version: "v1beta1", Kind: "CDI"}, Scope: apiextensionsv1.ClusterScoped}

// releases stands in for the site from which the peers' manifests are downloaded.
type releases struct {
	*httptest.Server
	mu    sync.Mutex
	paths []string
}

func serveReleases(t *testing.T) *releases {
	r := &releases{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		switch version := path.Base(path.Dir(req.URL.Path)); {
		case strings.Contains(req.URL.Path, "/releases/download/"): // The real site redirects too.
			r.paths = append(r.paths, req.URL.Path)
			http.Redirect(w, req, path.Join("/assets", version, path.Base(req.URL.Path)), http.StatusFound)
		case !slices.Contains([]string{"v1.7.4", "v1.8.4", "v1.9.0", "v1.65.0", "v1.66.1", "v0.102.0"}, version):
			http.NotFound(w, req)
		case path.Base(req.URL.Path) == "kubevirt-operator.yaml":
			fmt.Fprint(w, kubeVirtManifest(t, version))
		case path.Base(req.URL.Path) == "cdi-operator.yaml":
			fmt.Fprint(w, cdiManifest(t, version))
		default:
			fmt.Fprint(w, networkAddonsFile(t, path.Base(req.URL.Path), version))
		}
	}))
	t.Cleanup(r.Close)
	return r
}

// downloads returns what has been asked for since the last call.
func (r *releases) downloads() (paths []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	paths, r.paths = r.paths, nil
	return paths
}

func kubeVirtManifest(t *testing.T, version string) string {
	return peerManifest(t, harness.KubeVirt, "kubevirt", "kubevirt-operator", "virt-operator", version,
		`{name: VIRT_OPERATOR_IMAGE, value: "quay.io/kubevirt/virt-operator:`+version+`"}, {name: KUBEVIRT_VERSION, value: `+version+`}`) + `
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: kubevirt-cluster-critical}, value: 1000000000}`
}

func cdiManifest(t *testing.T, version string) string {
	return peerManifest(t, realCDI, "cdi", "cdi-operator", "cdi-operator", version,
		`{name: OPERATOR_VERSION, value: `+version+`}, {name: IMPORTER_IMAGE, value: "quay.io/kubevirt/cdi-importer:`+version+`"}`)
}

// peerManifest has the shape of a peer's release, but for the order, on which an install must not rely.
func peerManifest(t *testing.T, kind harness.StandIn, namespace, account, operator, version, env string) string {
	crd := kind.CRD()
	crd.APIVersion, crd.Kind = apiextensionsv1.SchemeGroupVersion.String(), "CustomResourceDefinition"
	definition, err := yaml.Marshal(crd)
	require.NoError(t, err)
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[3]s, namespace: %[1]s, labels: {kubevirt.io: %[3]s}}
spec:
  replicas: 1
  selector: {matchLabels: {kubevirt.io: %[3]s}}
  template:
    metadata: {labels: {kubevirt.io: %[3]s}}
    spec:
      containers: [{name: %[3]s, image: "quay.io/kubevirt/%[3]s:%[4]s", env: [%[5]s]}]
      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
        {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}]}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[2]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[2]s}
subjects: [{kind: ServiceAccount, name: %[2]s, namespace: %[1]s}]
---
%[6]s---
apiVersion: v1
kind: Namespace
metadata: {name: %[1]s, labels: {pod-security.kubernetes.io/enforce: privileged}}
`, namespace, account, operator, version, env, definition)
}
