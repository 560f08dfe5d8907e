package sandbox

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const forbidden = `{"verb":"list","responseStatus":{"code":403},"annotations":{"authorization.k8s.io/decision":"forbid"}}` + "\n"

// fakeAuditLog returns a log and a function that appends to its file.
func fakeAuditLog(t *testing.T) (*AuditLog, func(text string)) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "audit.log"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, file.Close()) })
	write := func(text string) {
		_, err := file.WriteString(text)
		require.NoError(t, err)
	}
	return newAuditLog(file.Name(), func(_ context.Context, uri string) error {
		write(fmt.Sprintf("{\"requestURI\":%q}\n", uri))
		return nil
	}), write
}

func all(t *testing.T, log *AuditLog) []Entry {
	t.Helper()
	entries, err := log.All()
	require.NoError(t, err)
	return entries
}

func TestAuditEventsBecomeEntries(t *testing.T) {
	log, write := fakeAuditLog(t)
	log.nameReplica("JTI=1", "ssp-operator-2")

	write(`{"stage":"ResponseComplete","requestURI":"/uri","verb":"patch",` +
		`"user":{"username":"system:serviceaccount:kubevirt-hyperconverged:ssp-operator",` +
		`"extra":{"authentication.kubernetes.io/credential-id":["JTI=1"]}},` +
		`"objectRef":{"resource":"ssps","namespace":"ns","name":"a","apiGroup":"ssp.kubevirt.io","subresource":"status"},` +
		`"responseStatus":{"code":409,"message":"conflict"},"requestReceivedTimestamp":"2026-01-02T03:04:05.000000Z"}` + "\n")

	entries := all(t, log)
	require.Equal(t, []Entry{{
		Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
		User: SSP.user(), Operator: SSP, Replica: "ssp-operator-2",
		Verb: "patch", Group: "ssp.kubevirt.io", Resource: "ssps", Subresource: "status",
		Namespace: "ns", Name: "a", URI: "/uri", Code: 409, Message: "conflict",
	}}, entries)
	assert.Equal(t, "03:04:05.000 ssp-operator-2 patch ssps/status ns/a: 409 conflict", entries[0].String())
}

func TestSinceReturnsWhatFollowsTheMark(t *testing.T) {
	log, write := fakeAuditLog(t)
	write(`{"verb":"create"}` + "\n")
	mark, err := log.Mark(t.Context())
	require.NoError(t, err)
	write(`{"verb":"delete"}` + "\n")

	entries, err := log.Since(t.Context(), mark)

	require.NoError(t, err)
	assert.Equal(t, []Entry{{Verb: "delete"}}, entries)
}

func TestForgetMovesTheBeginning(t *testing.T) {
	log, write := fakeAuditLog(t)
	write(`{"verb":"create"}` + "\n")
	require.NoError(t, log.Forget(t.Context()))
	write(`{"verb":"delete"}` + "\n")
	assert.Equal(t, []Entry{{Verb: "delete"}}, all(t, log))
}

func TestAPodIsAReplica(t *testing.T) {
	log, write := fakeAuditLog(t)
	write(`{"user":{"extra":{"authentication.kubernetes.io/pod-name":["hco-operator-abc"]}}}` + "\n")
	assert.Equal(t, []Entry{{Replica: "hco-operator-abc"}}, all(t, log))
}

func TestHalfALineWaits(t *testing.T) {
	log, write := fakeAuditLog(t)
	write(`{"verb":`)
	assert.Empty(t, all(t, log))
	write(`"get"}` + "\n")
	assert.Equal(t, []Entry{{Verb: "get"}}, all(t, log))
}

func TestAWatchCountsOnce(t *testing.T) {
	log, write := fakeAuditLog(t)
	write(`{"verb":"watch","stage":"ResponseStarted"}` + "\n" + `{"verb":"watch","stage":"ResponseComplete"}` + "\n")
	assert.Len(t, all(t, log), 1)
}

func TestOnlyAMissingPermissionIsADenial(t *testing.T) {
	for line, want := range map[string]bool{
		forbidden: true,
		`{"responseStatus":{"code":403,"message":"is attempting to grant RBAC permissions not currently held"}}` + "\n": true,
		`{"responseStatus":{"code":403,"message":"namespace a is being terminated"}}` + "\n":                            false,
	} {
		log, write := fakeAuditLog(t)
		write(line)
		assert.Equal(t, want, all(t, log)[0].Denied, line)
	}
}

func TestDenialsAreExcusedOnlyDuringAStart(t *testing.T) {
	log, write := fakeAuditLog(t)
	write(forbidden)
	require.NoError(t, log.excuseDenials(func() error {
		write(forbidden)
		return nil
	}))
	write(forbidden)

	entries := all(t, log)
	assert.Equal(t, []bool{true, false, true}, []bool{entries[0].Denied, entries[1].Denied, entries[2].Denied})
}

func TestIsWrite(t *testing.T) {
	for entry, want := range map[Entry]bool{
		{Verb: "patch", Resource: "secrets", Code: 409}:                                   true,
		{Verb: "create", Resource: "events"}:                                              true,
		{Verb: "list", Resource: "secrets"}:                                               false,
		{Verb: "update", Group: "coordination.k8s.io", Resource: "leases"}:                false,
		{Verb: "create", Group: "authorization.k8s.io", Resource: "subjectaccessreviews"}: false,
	} {
		assert.Equal(t, want, entry.IsWrite(), entry)
	}
}
