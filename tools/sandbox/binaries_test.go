package sandbox

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// release is a local stand-in for the Kubernetes release download.
type release struct {
	requests atomic.Int32
	// kubectl, if set, answers for that program, which is the last to be fetched.
	kubectl atomic.Pointer[http.HandlerFunc]
}

func (r *release) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.requests.Add(1)
	name, isChecksum := strings.CutSuffix(path.Base(req.URL.Path), ".sha256")
	content := "released " + name
	switch override := r.kubectl.Load(); {
	case isChecksum:
		fmt.Fprintf(w, "%x\n", sha256.Sum256([]byte(content)))
	case name == kubectl && override != nil:
		(*override)(w, req)
	default:
		fmt.Fprint(w, content)
	}
}

// newFetcher returns a fetcher with an empty cache, on a PATH that holds only a fake go.
func newFetcher(t *testing.T) (fetcher, *release) {
	t.Helper()
	root, err := FindRoot()
	require.NoError(t, err)
	r := &release{}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)

	t.Setenv("PATH", t.TempDir())
	fakeProgram(t, "go", `printf 'built etcd' > "$5"`)
	return fetcher{root: root, cacheDir: t.TempDir(), releaseURL: server.URL, progress: io.Discard}, r
}

func fakeProgram(t *testing.T, name, script string) {
	t.Helper()
	writeScript(t, filepath.Join(os.Getenv("PATH"), name), script)
}

func writeScript(t *testing.T, path, script string) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n"), 0o700))
}

func fakeConda(t *testing.T, name string) {
	t.Helper()
	fakeProgram(t, name, `mkdir -p "$4/bin"
for p in kube-apiserver kube-controller-manager kubectl; do printf "`+name+` $p" > "$4/bin/$p"; done`)
}

func folderWith(t *testing.T, programs ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range programs {
		require.NoError(t, writeProgram(filepath.Join(dir, name), strings.NewReader("own "+name)))
	}
	return dir
}

func assertProgram(t *testing.T, dir, name, origin string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	assert.Equal(t, origin+" "+name, string(content))
}

func TestBinariesComeFromTheFirstSourceThatIsThere(t *testing.T) {
	tests := map[string]struct {
		folder, condas           []string
		wantKubernetes, wantEtcd string
	}{
		"folder":              {append([]string{etcd}, kubernetesPrograms...), []string{"micromamba"}, "own", "own"},
		"folder without etcd": {kubernetesPrograms, []string{"micromamba"}, "own", "built"},
		"micromamba":          {nil, []string{"conda", "mamba", "micromamba"}, "micromamba", "built"},
		"conda":               {nil, []string{"conda"}, "conda", "built"},
		"release":             {nil, nil, "released", "built"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			f, _ := newFetcher(t)
			if tt.folder != nil {
				f.userDir = folderWith(t, tt.folder...)
			}
			for _, conda := range tt.condas {
				fakeConda(t, conda)
			}

			dir, err := f.binaries(t.Context())
			require.NoError(t, err)

			assertProgram(t, dir, etcd, tt.wantEtcd)
			for _, program := range kubernetesPrograms {
				assertProgram(t, dir, program, tt.wantKubernetes)
				_, err := exec.LookPath(filepath.Join(dir, program))
				assert.NoError(t, err, "it is executable")
			}
		})
	}
}

func TestAnIncompleteFolderIsAnError(t *testing.T) {
	f, release := newFetcher(t)
	f.userDir = folderWith(t, apiServer, kubectl)

	_, err := f.binaries(t.Context())

	require.ErrorContains(t, err, "has no kube-controller-manager")
	assert.Zero(t, release.requests.Load())
}

func TestAFailedCondaIsQuoted(t *testing.T) {
	f, _ := newFetcher(t)
	fakeProgram(t, "conda", "echo nothing provides kubernetes-server; exit 1")

	_, err := f.binaries(t.Context())

	require.ErrorContains(t, err, "nothing provides kubernetes-server")
	assert.ErrorContains(t, err, binariesVariable, "it names the way out")
}

func TestABadDownloadIsNotKept(t *testing.T) {
	tests := map[string]struct {
		serve func(w http.ResponseWriter, interrupt func())
		want  string
	}{
		"bad checksum": {func(w http.ResponseWriter, _ func()) { fmt.Fprint(w, "tampered") }, "checksum"},
		"not found":    {func(w http.ResponseWriter, _ func()) { w.WriteHeader(http.StatusNotFound) }, "404"},
		"cut short":    {func(w http.ResponseWriter, _ func()) { w.Header().Set("Content-Length", "99") }, "unexpected EOF"},
		"interrupted":  {func(_ http.ResponseWriter, interrupt func()) { interrupt() }, "context canceled"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			f, release := newFetcher(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			release.kubectl.Store(new(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
				tt.serve(w, func() {
					cancel()
					<-req.Context().Done()
				})
			})))

			_, err := f.binaries(ctx)
			require.ErrorContains(t, err, tt.want)

			release.kubectl.Store(nil)
			dir, err := f.binaries(t.Context())
			require.NoError(t, err)
			assertProgram(t, dir, kubectl, "released")
		})
	}
}

func TestTheRemainsOfAKilledFetchAreDiscarded(t *testing.T) {
	f, _ := newFetcher(t)
	require.NoError(t, os.MkdirAll(filepath.Join(f.cacheDir, "thing.partial", "result", "half"), 0o750))

	dir, err := f.cached(t.Context(), "thing", func(_, _ string) error { return nil })

	require.NoError(t, err)
	assert.NoDirExists(t, filepath.Join(dir, "half"))
}

func TestConcurrentCallersFetchOnce(t *testing.T) {
	f, release := newFetcher(t)

	var callers sync.WaitGroup
	for range 5 {
		callers.Go(func() {
			_, err := f.binaries(t.Context())
			assert.NoError(t, err)
		})
	}
	callers.Wait()

	assert.EqualValues(t, 2*len(kubernetesPrograms), release.requests.Load(), "each program and its checksum")
}
