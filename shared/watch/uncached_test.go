package watch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/watch"
)

func TestMain(m *testing.M) { apitest.Main(m) }

const opened = "(opened)"

// listen returns the names that the watch announces.
func listen(t *testing.T, kind apitest.Kind, fieldSelector string) <-chan string {
	objects, err := watch.New(apitest.Manager(t, apitest.Config(t)), kind.Resource(), fieldSelector)
	require.NoError(t, err)
	changes := make(chan string, 100)
	go objects.Listen(t.Context(), func(changed *metav1.PartialObjectMetadata) {
		if changed == nil {
			changes <- opened
		} else {
			changes <- changed.Name
		}
	})
	return changes
}

func TestNotifiesOfEveryChangeButNotForWhatExisted(t *testing.T) {
	user := apitest.NewUser(t, "kubectl")
	existing := user.Make(apitest.ConfigMap.Object(t, apitest.Name(), `{}`))
	changes := listen(t, apitest.ConfigMap, "metadata.namespace=default")
	require.Equal(t, opened, apitest.Receive(t, changes))

	created := user.Make(apitest.ConfigMap.Object(t, apitest.Name(), `{}`))
	assert.Equal(t, created.GetName(), apitest.Receive(t, changes))
	user.Edit(existing, `data: {a: b}`)
	assert.Equal(t, existing.GetName(), apitest.Receive(t, changes))
	user.Remove(created)
	assert.Equal(t, created.GetName(), apitest.Receive(t, changes))
}

func TestNotifiesOnlyOfWhatIsSelected(t *testing.T) {
	user, name := apitest.NewUser(t, "kubectl"), apitest.Name()
	changes := listen(t, apitest.ConfigMap, "metadata.name="+name)
	require.Equal(t, opened, apitest.Receive(t, changes))

	user.Make(apitest.ConfigMap.Object(t, apitest.Name(), `{}`))
	user.Make(apitest.ConfigMap.Object(t, name, `{}`))
	assert.Equal(t, name, apitest.Receive(t, changes))
}

func TestAWatchThatEndsIsOpenedAgainAndSaysSo(t *testing.T) {
	user, kind := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	changes := listen(t, kind, "")
	crd := user.Install(kind)
	require.Equal(t, opened, apitest.Receive(t, changes))

	user.Remove(crd)
	user.AwaitGone(crd)
	user.Install(kind)
	assert.Equal(t, opened, apitest.Receive(t, changes))
}
