package validator

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/semaphore"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// creation returns the request for a VM with the rules, whose template has a list of so many items.
func creation(rules, item string, items int) (req admission.Request) {
	req.Operation, req.Namespace = admissionv1.Create, "tenant"
	req.Object.Raw = fmt.Appendf(nil, `{"kind":"VirtualMachine","metadata":{"annotations":{%q:%q}},"spec":{"template":{"list":[%s]}}}`,
		rulesAnnotation, rules, strings.Repeat(item+",", items-1)+item)
	return req
}

func TestAHugeVMIsRefusedOnlyIfItMustBeChecked(t *testing.T) {
	c := cluster{turns: newTurns()}
	huge := creation(twoCores, "{}", maxTemplateValues)
	response := c.admitVM(t.Context(), huge)
	assert.False(t, response.Allowed)
	assert.Contains(t, response.Result.Message, "too many to check")

	huge.Operation, huge.OldObject = admissionv1.Update, huge.Object
	assert.True(t, c.admitVM(t.Context(), huge).Allowed, "an update that leaves the template alone")
	assert.True(t, c.admitVM(t.Context(), creation("", "{}", maxTemplateValues)).Allowed, "a VM with no rules")
	assert.Equal(t, 2, countValues([]byte(`["\",{[\\",1]`)), "text holds no values")
}

func TestARefusalIsShort(t *testing.T) {
	var list []string
	for i := range 100 {
		list = append(list, strings.Replace(strings.Trim(twoCores, "[]"), "cores", fmt.Sprint(i), 1))
	}
	response := cluster{turns: newTurns()}.admitVM(t.Context(), creation("["+strings.Join(list, ",")+"]", "1", 1))
	assert.False(t, response.Allowed)
	assert.Len(t, response.Result.Details.Causes, maxViolationsShown)
}

func TestChecksTakeTurns(t *testing.T) {
	c := cluster{turns: newTurns()}
	end, err := c.turns.take(t.Context(), "tenant")
	require.NoError(t, err)
	impatient, cancel := context.WithTimeout(t.Context(), maxWait/100)
	defer cancel()
	response := c.admitVM(impatient, creation(twoCores, "1", 1))
	assert.EqualValues(t, http.StatusTooManyRequests, response.Result.Code)
	assert.Contains(t, response.Result.Message, "try again")

	neighbour := creation(twoCores, "1", 1)
	for c.turns.lane(neighbour.Namespace) == c.turns.lane("tenant") {
		neighbour.Namespace += "x"
	}
	assert.EqualValues(t, http.StatusUnprocessableEntity, c.admitVM(t.Context(), neighbour).Result.Code, "another namespace is served")

	endNeighbour, err := c.turns.take(t.Context(), neighbour.Namespace)
	require.NoError(t, err)
	assert.False(t, c.turns.all.TryAcquire(1), "there is no third turn")
	endNeighbour()
	end()
	assert.EqualValues(t, http.StatusUnprocessableEntity, c.admitVM(t.Context(), creation(twoCores, "1", 1)).Result.Code)
}

func TestLargeRequestsWaitForRoom(t *testing.T) {
	room := semaphore.NewWeighted(largeRequestBytes)
	handler := limitLargeRequests(room, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	send := func(ctx context.Context, size int64) int {
		req, recorder := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil), httptest.NewRecorder()
		req.ContentLength = size
		handler.ServeHTTP(recorder, req)
		return recorder.Code
	}
	assert.Equal(t, http.StatusOK, send(t.Context(), 2*largeRequestBytes))

	require.True(t, room.TryAcquire(largeRequestBytes), "the room is given back")
	impatient, cancel := context.WithTimeout(t.Context(), maxWait/100)
	defer cancel()
	assert.Equal(t, http.StatusTooManyRequests, send(impatient, smallRequestBytes+1))
	assert.Equal(t, http.StatusTooManyRequests, send(impatient, -1))
	assert.Equal(t, http.StatusOK, send(t.Context(), smallRequestBytes))
}

func TestAMachineKeepsEveryKeyOfASource(t *testing.T) {
	all := keys{}
	for _, key := range Keys() {
		all[key] = key
	}
	raw, err := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Labels: all}})
	require.NoError(t, err)
	vm, err := readMachine(raw)
	require.NoError(t, err)
	assert.Equal(t, all, vm.Metadata.Labels.asMap())
}

func BenchmarkLargeVM(b *testing.B) {
	c := cluster{turns: newTurns()}
	for name, req := range map[string]admission.Request{
		"refused": creation(twoCores, `{"":0}`, 400_000),
		"checked": creation(twoCores, `{"":0}`, maxTemplateValues/2-1),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.admitVM(b.Context(), req)
			}
		})
	}
}
