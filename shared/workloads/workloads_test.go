package workloads_test

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/workloads"
)

func TestMain(m *testing.M) { apitest.Main(m) }

// The steps share the three CRDs, so they run in order.
func TestFind(t *testing.T) {
	user := apitest.NewUser(t, "kubectl")
	config, traffic := apitest.Observe(t)
	live := apitest.Client(t, config)
	all := workloads.All()
	vm, vmi, dv := apitest.Kind(all[0].GroupVersionKind), apitest.Kind(all[1].GroupVersionKind), apitest.Kind(all[2].GroupVersionKind)
	find := func() workloads.Found {
		found, err := workloads.Find(t.Context(), live, all...)
		require.NoError(t, err)
		return found
	}
	labelled := func(name, labels string) { user.Make(dv.Object(t, name, `metadata: {labels: {`+labels+`}}`)) }
	proof := workloads.ImageLabel + ": " + strconv.Quote(workloads.ImageProof("default", "os"))
	cron, cleanup := proof+", cdi.kubevirt.io/dataImportCron: c", "cdi.kubevirt.io/dataImportCron.cleanup: "

	assert.Empty(t, find(), "kinds that never existed hold no workloads")

	crds := []*unstructured.Unstructured{user.Install(dv)}
	for i := range 20 {
		labelled(fmt.Sprintf("os-%012d", i), cron+", "+cleanup+`"true"`)
	}
	labelled("os-aaaaaaaaaaaa", cron+", "+workloads.RetentionLabel+": None")
	assert.Empty(t, find(), "imports that go with their cron do not count")

	labelled("os-bbbbbbbbbbbb", cron+", "+workloads.RetentionLabel+": All")
	labelled("copy-aaaaaaaaaaaa", cron+", "+cleanup+`"true"`)
	labelled("os-cccccccccccc", proof+", "+cleanup+`"true"`)
	crds = append(crds, user.Install(vm), user.Install(vmi))
	user.Make(vm.Object(t, "vm", `{}`))
	user.Make(vmi.Object(t, "vm", `{}`))
	assert.Equal(t, "VirtualMachine default/vm, VirtualMachineInstance default/vm, DataVolume default/copy-aaaaaaaaaaaa, "+
		"DataVolume default/os-bbbbbbbbbbbb, DataVolume default/os-cccccccccccc", find().String(), "all else counts, also behind pages of imports")

	traffic.Before(func(req *http.Request) error {
		if strings.HasSuffix(req.URL.Path, "/datavolumes") {
			return errors.New("a passing fault")
		}
		return nil
	})
	_, err := workloads.Find(t.Context(), live, all...)
	require.ErrorContains(t, err, "list the objects of kind DataVolume", "a failed look is not an empty one")

	// The server fills its pages when it can, but need not. These hold one item each.
	traffic.Before(func(req *http.Request) error {
		req.URL.RawQuery = strings.Replace(req.URL.RawQuery, "limit=100", "limit=1", 1)
		return nil
	})
	traffic.Reads.Store(0)
	assert.Len(t, find(), 5, "short pages are followed")
	assert.Greater(t, traffic.Reads.Load(), int64(4))
	traffic.Before(func(*http.Request) error { return nil })

	for i := range 20 {
		user.Make(vm.Object(t, fmt.Sprint("more", i), `{}`))
	}
	traffic.Reads.Store(0)
	found := find()
	assert.Equal(t, strings.Join(found[:5], ", ")+" and more", found.String())
	assert.EqualValues(t, 1, traffic.Reads.Load(), "the search stops when it has enough names")

	for _, crd := range crds {
		user.Remove(crd)
		user.AwaitGone(crd)
	}
	assert.Empty(t, find(), "kinds that the client still remembers hold no workloads")
}
