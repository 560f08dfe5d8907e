package dump

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestTailKeepsTheNewestLinesThatFit(t *testing.T) {
	kept := tail{maxBytes: 8}
	kept.add("one")
	kept.add("two")
	content, err := kept.content()
	require.NoError(t, err)
	assert.Equal(t, draft{lines: []string{"one", "two"}, bytes: 8}, content)

	kept.add("six")
	content, err = kept.content()
	require.ErrorIs(t, err, errCut)
	assert.Equal(t, draft{lines: []string{"two", "six"}, bytes: 8}, content)
}

func TestAFullArchiveStillTakesWhatFits(t *testing.T) {
	a := newArchive(io.Discard, "dump", 10)
	line := func(text string) draft { return draft{lines: []string{text}, bytes: len(text) + 1} }
	a.add("first", line("first"))
	a.add("large", line("large"))
	a.add("empty", draft{})
	a.add("small", line("end"))
	a.leaveOut("remote", errors.New("GET https://me:s3cr3t@example.com: \x1b[2J"))
	summary, err := a.close(t.Context())
	require.NoError(t, err)
	assert.Equal(t, Summary{Files: 2, Bytes: 10, LeftOut: []Omission{
		{"large", "the archive is full: raise --max-size"}, {"remote", `GET https://REDACTED@example.com: \x1b[2J`},
	}}, summary)
}

func TestAnArchiveThatRunsOutOfTimeCanStillBeOpened(t *testing.T) {
	var written bytes.Buffer
	a := newArchive(&written, "dump", 100)
	a.add("late", draft{lines: []string{"text"}, bytes: 5})
	ctx, end := context.WithCancelCause(t.Context())
	end(errNoTime)
	summary, err := a.close(ctx)
	require.NoError(t, err)
	assert.Equal(t, Summary{LeftOut: []Omission{{"late", errNoTime.Error()}}}, summary)

	unpacked, err := gzip.NewReader(&written)
	require.NoError(t, err)
	content, err := io.ReadAll(unpacked)
	require.NoError(t, err)
	assert.Contains(t, string(content), "late: time ran out")
}

func TestPodsInTroubleAreChosenFirst(t *testing.T) {
	pod := func(program string, n int) corev1.Pod {
		return corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(program, n), Labels: map[string]string{"kubevirt.io": program}}}
	}
	var pods []corev1.Pod
	for n := range 20 {
		pods = append(pods, pod("virt-handler", n))
	}
	pods[19].Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}

	chosen, skipped := choosePods(append(pods, pod("virt-api", 0)))
	require.Len(t, chosen, podsOfAProgram+1)
	assert.Equal(t, "virt-handler19", chosen[0].Name)
	assert.Equal(t, map[string]int{"virt-handler": 20 - podsOfAProgram}, skipped)
}
