package compat

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/faults"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// takeover runs the command while the rest of the cluster works. It kills the command as soon as stop, given its output, says so.
func (u *upstream) takeover(stop func(stdout string) bool, args ...string) harness.Output {
	u.t.Helper()
	var stdout, stderr harness.Transcript
	cmd := u.PluginCommand(append([]string{"takeover", "--yes", "--timeout=5m"}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(u.t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	// A takeover is many waits in a row, so each step gets the time of one.
	for len(ended) == 0 {
		before := stdout.String()
		u.Poll("the command to go on after:\n"+before, func() bool {
			if stop != nil && stop(stdout.String()) {
				_ = cmd.Process.Kill() // It may just have ended.
			}
			u.work()
			return len(ended) > 0 || stdout.String() != before
		})
	}
	return harness.Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

func (u *upstream) mustTakeOver(args ...string) harness.Output {
	u.t.Helper()
	out := u.takeover(nil, args...)
	require.Zero(u.t, out.Status, "%s\n%s", out.Stdout, out.Stderr)
	return out
}

// proxy starts one for the plugin, and returns its kubeconfig too.
func (u *upstream) proxy() (*faults.Proxy, string) {
	proxy, err := faults.Start(u.Config)
	require.NoError(u.t, err)
	u.t.Cleanup(proxy.Close)
	kubeconfig := filepath.Join(u.t.TempDir(), "kubeconfig")
	require.NoError(u.t, proxy.WriteKubeconfig(kubeconfig))
	return proxy, kubeconfig
}

// takeOverWithCrashes kills the command after each write that it has not made before, whose reply it never gets, and runs it again.
// That takes minutes, so 'make test' leaves the crashes to 'make test-long'.
func (u *upstream) takeOverWithCrashes(args ...string) {
	u.t.Helper()
	if testing.Short() {
		u.mustTakeOver(args...)
		return
	}
	proxy, kubeconfig := u.proxy()
	made := map[string]bool{}
	proxy.OnWrite(func(w faults.Write) faults.Fault {
		// Objects of one kind are written alike, so the first stands for all. The backup differs each time.
		key := w.Method + filepath.Dir(w.Path)
		if strings.HasSuffix(w.Path, "/keelson-takeover") {
			key += string(w.Body)
		}
		if made[key] || strings.Contains(w.Path, "accessreviews") {
			return faults.None
		}
		made[key] = true
		return faults.Crash
	})
	for crashes := 0; ; crashes++ {
		out := u.takeover(func(string) bool { return proxy.Crashed() }, append(args, "--kubeconfig="+kubeconfig)...)
		if !proxy.Crashed() {
			// Only the deletion of the backup leaves nothing to go on with.
			require.True(u.t, out.Status == 0 || strings.Contains(out.Stderr, "no backup to revert to"), "%s\n%s", out.Stdout, out.Stderr)
			u.t.Logf("%v: finished after %d crashes", args, crashes)
			return
		}
		proxy.Revive()
	}
}

func (u *upstream) hyperConvergedIn(version string) *unstructured.Unstructured {
	u.t.Helper()
	hc := object(schema.GroupVersionKind{Group: hcov1.GroupVersion.Group, Version: version, Kind: "HyperConverged"}, harness.OperatorNamespace, hcov1.Name)
	u.Eventually(func(t *assert.CollectT) {
		assert.NoError(t, u.Client.Get(u.Context(), client.ObjectKeyFromObject(hc), hc))
	})
	return hc
}

func (u *upstream) storedVersions() []string {
	definition := the.CRD(hcov1.CRDName)
	u.Get(definition)
	return definition.Status.StoredVersions
}

// assertPeersAreAsTheyWere fails if a peer's resource has been replaced, or has another setting or version label.
func (u *upstream) assertPeersAreAsTheyWere() {
	u.t.Helper()
	for _, was := range u.objects {
		if slices.Contains([]string{"KubeVirt", "CDI", "NetworkAddonsConfig", "MigController"}, was.GetKind()) {
			now := was.DeepCopy()
			u.AssertKept(now)
			assert.JSONEq(u.t, canonical(was.Object["spec"]), canonical(now.Object["spec"]), was.GetKind())
			assert.Subset(u.t, now.GetLabels(), was.GetLabels())
			assert.Equal(u.t, was.Object["spec"].(map[string]any)["productVersion"], now.Object["spec"].(map[string]any)["productVersion"])
		}
	}
}

// assertManifestsAreBack compares what upstream's own manifests had made with what there is now.
func (u *upstream) assertManifestsAreBack() {
	u.t.Helper()
	for _, was := range u.objects {
		isIt := func(obj *unstructured.Unstructured) bool {
			return obj.GetKind() == was.GetKind() && obj.GetName() == was.GetName()
		}
		if !slices.ContainsFunc(u.origin.installed, isIt) {
			continue
		}
		now := object(was.GroupVersionKind(), was.GetNamespace(), was.GetName())
		u.Get(now)
		assert.Equal(u.t, was.GetLabels(), now.GetLabels(), was.GetName())
		for _, part := range []string{"spec", "rules", "subjects", "webhooks"} {
			assert.Equal(u.t, was.Object[part], now.Object[part], "%s of %s %s", part, was.GetKind(), was.GetName())
		}
	}
	u.WaitGone(harness.Deployment(harness.HCO), &corev1.Secret{ObjectMeta: the.OperatorObject("keelson-takeover")})
}

func onlyInLongRuns(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("a rare case of a takeover: run 'make test-long'")
	}
}
