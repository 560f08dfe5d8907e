package doorbell_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/doorbell"
	"keelson.dev/shared/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

const opened = "(opened)"

// listen returns the names that the bell rings for.
func listen(t *testing.T, kind apitest.Kind, fieldSelector string) <-chan string {
	bell, err := doorbell.New(apitest.Manager(t, apitest.Config(t)), kind.Resource(), fieldSelector)
	require.NoError(t, err)
	rings := make(chan string, 100)
	go bell.Listen(t.Context(), func(changed *metav1.PartialObjectMetadata) {
		if changed == nil {
			rings <- opened
		} else {
			rings <- changed.Name
		}
	})
	return rings
}

func TestRingsForEveryChangeButNotForWhatExisted(t *testing.T) {
	user := apitest.NewUser(t, "kubectl")
	existing := user.Make(apitest.ConfigMap.Object(t, apitest.Name(), `{}`))
	rings := listen(t, apitest.ConfigMap, "metadata.namespace=default")
	require.Equal(t, opened, apitest.Receive(t, rings))

	created := user.Make(apitest.ConfigMap.Object(t, apitest.Name(), `{}`))
	assert.Equal(t, created.GetName(), apitest.Receive(t, rings))
	user.Edit(existing, `data: {a: b}`)
	assert.Equal(t, existing.GetName(), apitest.Receive(t, rings))
	user.Remove(created)
	assert.Equal(t, created.GetName(), apitest.Receive(t, rings))
}

func TestRingsOnlyForWhatIsSelected(t *testing.T) {
	user, name := apitest.NewUser(t, "kubectl"), apitest.Name()
	rings := listen(t, apitest.ConfigMap, "metadata.name="+name)
	require.Equal(t, opened, apitest.Receive(t, rings))

	user.Make(apitest.ConfigMap.Object(t, apitest.Name(), `{}`))
	user.Make(apitest.ConfigMap.Object(t, name, `{}`))
	assert.Equal(t, name, apitest.Receive(t, rings))
}

func TestAWatchThatEndsIsOpenedAgainAndSaysSo(t *testing.T) {
	user, kind := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	rings := listen(t, kind, "")
	crd := user.Install(kind)
	require.Equal(t, opened, apitest.Receive(t, rings))

	user.Remove(crd)
	user.AwaitGone(crd)
	user.Install(kind)
	assert.Equal(t, opened, apitest.Receive(t, rings))
}
