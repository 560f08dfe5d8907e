package stack

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestASecondHCOLeavesTheFirstAlone(t *testing.T) {
	s := newStack(t, harness.NoWebhooks())
	box := s.Sandbox("it runs a second hco-operator as a local process")
	staysManaged := func(s stack, expectations ...expectation) {
		s.t.Helper()
		s.Consistently(3*time.Second, func(t require.TestingT) {
			hc := the.HyperConverged()
			s.Get(hc)
			assert.Contains(t, hc.Finalizers, hcov1.Finalizer)
			for _, expect := range expectations {
				expect(t, hc)
			}
		})
		s.AssertQuiet(the.HyperConverged())
	}

	s.run("the first keeps its finalizer and its status", func(t *testing.T, s stack) {
		mark := s.Mark()
		second := box.StartElsewhere(harness.HCO, s.Namespace())
		staysManaged(s, is(available, yes), is(complete, yes))
		assert.Empty(t, s.WritesSince(mark).Where(func(e harness.Entry) bool {
			return e.Replica == second.Name() && e.Namespace == harness.OperatorNamespace
		}))
	})

	s.run("the first keeps its finalizer while its deletion is blocked", func(t *testing.T, s stack) {
		volume, claim := s.usersVolume()
		t.Cleanup(func() { s.Discard(volume, claim) })
		s.Delete(the.HyperConverged())
		blocked := is(complete, no, "UninstallBlocked")
		s.waitUntil(blocked)
		box.StartElsewhere(harness.HCO, s.Namespace())
		staysManaged(s, blocked)
	})

	s.run("a second HyperConverged touches no component", func(t *testing.T, s stack) {
		components := []client.Object{the.SSP(), the.CDI()}
		s.WaitExists(components...)
		second := &hcov1.HyperConverged{ObjectMeta: named(s.Namespace(), hcov1.Name)}
		box.StartElsewhere(harness.HCO, second.Namespace)
		mark := s.Mark()
		assertNoComponentIsWritten := func() {
			require.Empty(t, s.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool { return e.Resource == "ssps" || e.Resource == "cdis" }))
		}

		s.Create(second)
		harness.WaitFor(s.Cluster, second, func(t *assert.CollectT, hc *hcov1.HyperConverged) {
			is(available, no, harness.OperatorNamespace)(t, hc)
		})
		s.Consistently(2*time.Second, func(require.TestingT) { assertNoComponentIsWritten() })
		s.AssertQuiet(second, the.HyperConverged())

		s.Delete(second)
		s.WaitGone(second)
		s.Settle()
		assertNoComponentIsWritten()
		s.AssertSurvive(components...)
		s.waitHealthy()
	})
}

func TestARivalThatKeepsDeletingIsDampedAndNamed(t *testing.T) {
	s := installed(t)
	s.Settle()
	source, mark := the.DataSource("rhel9"), s.Mark()
	fight, stop := context.WithCancel(t.Context())
	defer stop()
	over := make(chan error, 1)
	go func() { over <- s.keepDeleting(fight, the.DataSource("rhel9")) }()

	time.Sleep(s.Scaled(30 * time.Second)) // This is the window in which writes are counted.
	writes := s.WritesSince(mark)
	assert.LessOrEqual(t, len(writes), 40, "the last ones:%s", writes[max(0, len(writes)-10):])
	s.waitUntil(is(contested, yes, "keeps deleting", "DataSource "+source.Namespace+"/"+source.Name))

	stop()
	require.NoError(t, <-over)
	s.WaitExists(source)
	s.waitHealthy()
}

// keepDeleting deletes the DataSource the moment that a watch shows it, until ctx ends.
func (s stack) keepDeleting(ctx context.Context, source *cdiv1.DataSource) error {
	watcher, err := s.Client.Watch(ctx, &cdiv1.DataSourceList{}, client.InNamespace(source.Namespace), client.MatchingFields{"metadata.name": source.Name})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		if event.Type != watch.Added {
			continue
		}
		if err := s.Client.Delete(ctx, source); client.IgnoreNotFound(err) != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}

func TestAServersDefaultIsNoRival(t *testing.T) {
	const open = `type: object, x-kubernetes-preserve-unknown-fields: true`
	const defaulting = `{` + open + `, properties: {filledIn: {type: string, default: by-the-server}}}`
	s := newStack(t)

	// assertAccepted is given the path of an object in which the server fills in a default.
	assertAccepted := func(s stack, op harness.Operator, obj *unstructured.Unstructured, path string) {
		s.t.Helper()
		s.Get(obj)
		require.Contains(s.t, fmt.Sprint(obj.Object), "by-the-server")
		s.AssertQuiet(the.HyperConverged(), the.SSP())
		mark := s.Mark()
		s.Restart(op)
		s.AssertQuietSince(mark, the.HyperConverged(), the.SSP())
		s.waitUntil(is(contested, no))

		addition := `[{"op": "add", "path": "` + path + `/added", "value": "by-hand"}]`
		require.NoError(s.t, s.Client.Patch(s.Context(), obj, client.RawPatch(types.JSONPatchType, []byte(addition))))
		s.Poll("the added field to be removed", func() bool {
			s.Get(obj)
			return !strings.Contains(fmt.Sprint(obj.Object), "by-hand")
		})
	}

	s.run("in each parameter of a Template", func(t *testing.T, s stack) {
		s.serveWithSchema(harness.Template, `{`+open+`, properties: {parameters: {type: array, items: `+defaulting+`}}}`)
		t.Cleanup(func() { s.Withdraw(harness.Template) })
		home := s.Namespace()
		s.moveTemplates(home)
		assertAccepted(s, harness.SSP, harness.Template.Object(home, bundledTemplate), "/parameters/0")
	})

	s.run("in KubeVirt's spec", func(_ *testing.T, s stack) {
		schema := defaulting
		for _, field := range []string{"novelty", "configuration", "spec"} {
			schema = `{` + open + `, properties: {` + field + `: ` + schema + `}}`
		}
		s.annotate(the.HyperConverged(), hcov1.AnnotationKubeVirtPatch,
			`[{\"op\": \"add\", \"path\": \"/spec/configuration/novelty\", \"value\": {\"enabled\": true}}]`)
		operator := s.PeerOperator(s.Namespace(), "virt-operator", tested, map[string]string{"kubevirt.io": "virt-operator"})
		s.serveWithSchema(harness.KubeVirt, schema)
		resource := harness.KubeVirt.Object(operator.Namespace, hcov1.KubeVirtName)
		s.Replay(resource, harness.KubeVirtReady, tested)
		s.waitHealthy()
		assertAccepted(s, harness.HCO, resource, "/spec/configuration/novelty")
	})
}

func (s stack) serveWithSchema(kind harness.StandIn, schema string) {
	s.t.Helper()
	definition, parsed := kind.CRD(), &apiextensionsv1.JSONSchemaProps{}
	require.NoError(s.t, yaml.UnmarshalStrict([]byte(schema), parsed))
	definition.Spec.Versions[0].Schema.OpenAPIV3Schema = parsed
	s.Create(definition)
}
