package sandbox

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

const (
	kubernetesVersion = "1.34.3"
	binariesVariable  = "KEELSON_BINARIES"
	etcdPin           = "tools/pins/etcd"
	platform          = runtime.GOOS + "-" + runtime.GOARCH

	etcd              = "etcd"
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"
	kubectl           = "kubectl"
)

var kubernetesPrograms = []string{apiServer, controllerManager, kubectl}

// Binaries returns a folder that holds etcd, kube-apiserver, kube-controller-manager and kubectl,
// and so can serve as KUBEBUILDER_ASSETS. It fetches them into the user's cache when they are not
// there yet, and then reports to progress.
//
// Kubernetes comes from the folder that $KEELSON_BINARIES names, else from conda-forge if
// micromamba, mamba or conda is installed, else from the official release. Unless that folder has
// an etcd, it is built from its pin in the repository at root.
func Binaries(ctx context.Context, root string, progress io.Writer) (string, error) {
	f, err := userFetcher(root, progress)
	if err != nil {
		return "", err
	}
	return f.binaries(ctx)
}

func userFetcher(root string, progress io.Writer) (fetcher, error) {
	userCache, err := os.UserCacheDir()
	return fetcher{
		root:       root,
		userDir:    os.Getenv(binariesVariable),
		cacheDir:   filepath.Join(userCache, "keelson"),
		releaseURL: "https://dl.k8s.io/release/v" + kubernetesVersion + "/bin/" + runtime.GOOS + "/" + runtime.GOARCH,
		progress:   progress,
	}, err
}

type fetcher struct {
	root       string
	userDir    string
	cacheDir   string
	releaseURL string
	progress   io.Writer
}

func (f fetcher) binaries(ctx context.Context) (string, error) {
	kubernetesDir, err := f.kubernetesDir(ctx)
	if err != nil {
		return "", err
	}
	if exists(filepath.Join(kubernetesDir, etcd)) {
		return kubernetesDir, nil
	}
	etcdDir, err := f.etcdDir(ctx)
	if err != nil {
		return "", err
	}
	// The two are cached apart, so that a new pin of one does not fetch the other again.
	return f.cached(ctx, "bin-"+digest([]byte(kubernetesDir+etcdDir)), func(dir, _ string) error {
		for _, name := range kubernetesPrograms {
			if err := os.Symlink(filepath.Join(kubernetesDir, name), filepath.Join(dir, name)); err != nil {
				return err
			}
		}
		return os.Symlink(filepath.Join(etcdDir, etcd), filepath.Join(dir, etcd))
	})
}

func (f fetcher) kubernetesDir(ctx context.Context) (string, error) {
	if f.userDir != "" {
		for _, name := range kubernetesPrograms {
			if !exists(filepath.Join(f.userDir, name)) {
				return "", fmt.Errorf("$%s names %s, which has no %s", binariesVariable, f.userDir, name)
			}
		}
		return filepath.Abs(f.userDir)
	}
	dir, err := f.cached(ctx, "kubernetes-"+kubernetesVersion+"-"+platform, func(dir, scratch string) error {
		if conda, ok := findConda(); ok {
			packages := []string{"kubernetes-server=" + kubernetesVersion, "kubernetes-client=" + kubernetesVersion}
			return f.installFromConda(ctx, conda, packages, kubernetesPrograms, dir, scratch)
		}
		return f.downloadRelease(ctx, dir)
	})
	if err != nil {
		return "", fmt.Errorf("get Kubernetes %s (to use a copy of your own, name its folder in $%s): %w",
			kubernetesVersion, binariesVariable, err)
	}
	return dir, nil
}

// etcdDir builds etcd, because distributions ship 3.4, whose watches can end in 504.
func (f fetcher) etcdDir(ctx context.Context) (string, error) {
	pin := filepath.Join(f.root, etcdPin)
	goMod, err := os.ReadFile(filepath.Join(pin, "go.mod"))
	if err != nil {
		return "", err
	}
	return f.cached(ctx, "etcd-"+digest(goMod)+"-"+platform, func(dir, scratch string) error {
		return f.runStep(ctx, "Building etcd from its Go module", command{
			name:    "go build",
			path:    "go",
			args:    []string{"-C", pin, "build", "-o", filepath.Join(dir, etcd), "go.etcd.io/etcd/server/v3"},
			env:     append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0"),
			logPath: filepath.Join(scratch, "log"),
		})
	})
}

func digest(data []byte) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(data))
}
