package chaos

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/apply"
)

// TestMain gives rapid a fixed seed and a quick search, unless the command line says otherwise.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2", "rapid.shrinktime": "10m", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			fmt.Println(err)
			os.Exit(2)
		}
	}
	m.Run()
}

// specs each set every field that any of them does.
var specs = map[string]string{
	"plain":        `{scratchSpaceStorageClass: slow, enableCommonBootImageImport: true, dataImportCronTemplates: []}`,
	"no imports":   `{scratchSpaceStorageClass: slow, enableCommonBootImageImport: false, dataImportCronTemplates: []}`,
	"an own image": `{scratchSpaceStorageClass: fast, enableCommonBootImageImport: true, ` + withImage("@daily", "") + `}`,
}

// sequence is one random run. Its steps do not wait for the operators.
type sequence struct {
	*lab
	spec string
}

// steps fail through r, so that rapid can shrink the sequence.
func (s *sequence) steps(r *rapid.T) map[string]func() {
	try := func(err error) {
		if !apply.IsAbsent(err) { // An earlier step may have taken the object away.
			require.NoError(r, err)
		}
	}
	ctx, steps := s.t.Context(), map[string]func(){"recreate the HyperConverged": func() { try(s.recreate()) }}
	for name := range specs {
		steps["set the spec to "+name] = func() {
			s.spec = name
			s.Patch(the.HyperConverged(), `{spec: `+specs[name]+`}`)
		}
	}
	for _, op := range harness.Operators {
		steps["kill "+op.Name()] = func() { s.restart(op) }
	}
	for _, name := range []string{cdiv1.DataSourceCRDName, cdiv1.DataImportCronCRDName, cdiv1.DataVolumeCRDName} {
		steps["remove the CRD "+name] = func() {
			try(s.Client.Delete(ctx, the.CRD(name)))
		}
	}
	takeLabel := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"keelson.dev/owner": null, "app.kubernetes.io/managed-by": "rival"}}}`))
	for name, obj := range map[string]client.Object{
		"SSP":                   the.SSP(),
		"CDI":                   the.CDI(),
		"a plain DataSource":    the.DataSource("win11"),
		"an updated DataSource": the.DataSource("fedora"),
		"a cron":                the.Cron("fedora-image-cron"),
		"a role":                &rbacv1.Role{ObjectMeta: the.GoldenObject("os-images.kubevirt.io:view")},
	} {
		steps["delete "+name] = func() { try(s.Client.Delete(ctx, obj)) }
		steps["take the labels of "+name] = func() { try(s.Client.Patch(ctx, obj, takeLabel, client.FieldOwner("rival"))) }
	}
	return steps
}

func (s *sequence) recreate() error {
	if err := client.IgnoreNotFound(s.Client.Delete(s.t.Context(), the.HyperConverged())); err != nil {
		return err
	}
	if err := s.await(func() error { return s.gone(the.HyperConverged()) }); err != nil {
		return err
	}
	s.CreateYAML(manifest(specs[s.spec]))
	return nil
}

func (s *sequence) current() (state, error) {
	version, err := s.healthy()
	if err != nil {
		return nil, err
	}
	return s.observe(version, withoutHistory)
}

// withoutHistory leaves out what SSP, by design, leaves as it is on a DataSource that it hands over.
func withoutHistory(obj *unstructured.Unstructured) {
	if labels := obj.GetLabels(); obj.GetKind() == "DataSource" && labels[cdiv1.LabelDataImportCron] != "" {
		delete(labels, "app.kubernetes.io/name")
		obj.SetLabels(labels)
		delete(obj.Object, "spec")
	}
}

func TestRandomSequences(t *testing.T) {
	s := &sequence{lab: newLab(t)}
	names := slices.Sorted(maps.Keys(specs))
	freshInstall := map[string]state{}
	for _, s.spec = range names {
		require.NoError(t, s.recreate())
		require.NoError(t, s.await(func() (err error) { _, err = s.current(); return err }))
		s.Settle()
		var err error
		freshInstall[s.spec], err = s.current()
		require.NoError(t, err)
	}
	converged := func() error {
		got, err := s.current()
		return cmp.Or(err, got.differenceFrom(freshInstall[s.spec]))
	}

	taken := 0
	rapid.Check(t, func(r *rapid.T) {
		steps := s.steps(r)
		drawn := rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(steps))), 1, 15).Draw(r, "steps")
		// The same start every time, or a failure could not be shrunk.
		s.spec = "plain"
		require.NoError(r, cmp.Or(s.recreate(), s.await(converged)))

		for _, name := range drawn {
			steps[name]()
			taken++
		}
		var quietSince harness.Mark
		require.NoError(r, s.await(func() error {
			if err := converged(); err != nil {
				return err
			}
			s.Settle()
			quietSince = s.Mark()
			return converged()
		}))
		s.Patch(the.HyperConverged(), `{metadata: {annotations: {example.com/nudge: "1"}}}`)
		s.Settle()
		require.Empty(r, s.WritesSince(quietSince))
		require.NoError(r, s.intact(s.usersData...))
	})
	t.Logf("%d steps", taken)
}
