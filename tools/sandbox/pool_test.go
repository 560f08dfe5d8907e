package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestPool(t *testing.T) {
	t.Parallel()
	var pool Pool
	t.Cleanup(func() { assert.NoError(t, pool.Drain()) })
	start := func(t *testing.T, install ...Operator) *Sandbox {
		opts := testOptions(t)
		opts.Install = install
		s, err := pool.Start(t.Context(), opts)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, s.Stop()) })
		return s
	}

	t.Run("nothing of one sandbox reaches the next", func(t *testing.T) {
		first := start(t, CDI)
		before := everyObject(t, first)
		makeAMess(t, first)
		require.NoError(t, first.Stop())

		second := start(t, CDI)
		require.Same(t, first.plane, second.plane)
		assert.NoError(t, tryConfigMap(t, second), "no policy or webhook is left")
		assert.Equal(t, before, everyObject(t, second))

		aboutTheMess := func(e Entry) bool { return e.Name == "mess" }
		for s, wanted := range map[*Sandbox]bool{first: true, second: false} {
			entries, err := s.Audit.All()
			require.NoError(t, err)
			assert.Equal(t, wanted, slices.ContainsFunc(entries, aboutTheMess), "each has its own audit log")
		}
		assert.FileExists(t, filepath.Join(first.opts.LogDir, "kube-apiserver.log"))
	})

	t.Run("the next may install something else", func(t *testing.T) {
		for _, install := range [][]Operator{nil, {CDI}, nil} {
			s := start(t, install...)
			_, err := s.client.RESTMapper().RESTMapping(schema.GroupKind{Group: "cdi.kubevirt.io", Kind: "CDI"})
			assert.Equal(t, install != nil, err == nil, "CDI is served")
			require.NoError(t, s.Stop())
			assert.Len(t, pool.idle, 1)
		}
	})

	for name, harm := range map[string]func(*testing.T, *Sandbox){
		"a paused API server": func(t *testing.T, s *Sandbox) { require.NoError(t, s.PauseAPIServer()) },
		"an API server that is deleting a CRD": func(t *testing.T, s *Sandbox) {
			create(t, s, "testdata/leftovers/objects.yaml")
			crds, err := readManifests("testdata/cdi/config/crd")
			require.NoError(t, err)
			require.NoError(t, s.client.Delete(t.Context(), crds[0]))
		},
	} {
		t.Run(name+" is not used again", func(t *testing.T) {
			s := start(t, CDI)
			harm(t, s)
			require.NoError(t, s.Stop())
			assert.Empty(t, pool.idle)
			assert.NoDirExists(t, s.plane.stateDir)
		})
	}
}

// makeAMess leaves what no deletion through the API could remove, and changes what was installed.
func makeAMess(t *testing.T, s *Sandbox) {
	create(t, s, "testdata/leftovers/objects.yaml")
	require.NoError(t, s.client.Delete(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: Namespace}}))
	require.NoError(t, s.client.Delete(t.Context(), &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: CDI.Name()}}))
	create(t, s, "testdata/mess.yaml")
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.ErrorContains(c, tryConfigMap(t, s), "no more ConfigMaps")
	}, time.Minute, pollInterval)
}

func create(t *testing.T, s *Sandbox, path string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	objects, err := DecodeYAML(text)
	require.NoError(t, err)
	require.NoError(t, apply(t.Context(), s.client, objects))
}

func tryConfigMap(t *testing.T, s *Sandbox) error {
	return s.client.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "probe"}}, client.DryRunAll)
}

// everyObject asks the API server, where a reset looks at etcd.
func everyObject(t *testing.T, s *Sandbox) map[string]metav1.ObjectMeta {
	resources, err := listableResources(s.Config)
	require.NoError(t, err)
	api, err := metadata.NewForConfig(s.Config)
	require.NoError(t, err)
	objects := map[string]metav1.ObjectMeta{}
	for _, resource := range resources {
		if resource.Resource == "componentstatuses" { // They are not stored.
			continue
		}
		list, err := api.Resource(resource).List(t.Context(), metav1.ListOptions{})
		require.NoError(t, err)
		objects[resource.String()] = metav1.ObjectMeta{}
		for _, obj := range list.Items {
			isControllers := resource.Resource == "serviceaccounts" && obj.Name == "default"
			isAPIServers := resource.Resource == "leases" && obj.Namespace == metav1.NamespaceSystem
			obj.ResourceVersion = ""
			if !isControllers && !isAPIServers {
				objects[resource.Resource+" "+obj.Namespace+"/"+obj.Name] = obj.ObjectMeta
			}
		}
	}
	return objects
}
