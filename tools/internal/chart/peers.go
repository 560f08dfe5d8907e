package chart

import (
	"fmt"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/peers"
	"keelson.dev/tools/internal/manifest"
)

// peersName is that of a subchart which holds only data. Helm stores a chart's own files in the Secret of each
// revision, where those of the peers would not fit, but it does not store a subchart's.
const peersName = "peers"

// keep tells Helm, Argo CD and Flux never to delete an object. Only the uninstall hook removes a peer, since it can look first.
var keep = labels.Set{
	"helm.sh/resource-policy":            "keep",
	"argocd.argoproj.io/sync-options":    "Prune=false,Delete=false",
	"argocd.argoproj.io/compare-options": "IgnoreExtraneous",
	"kustomize.toolkit.fluxcd.io/prune":  "disabled",
}

// peerIndex is what the templates know of one peer.
type peerIndex struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Group      string `json:"group"`
	Plural     string `json:"plural"`
	Deployment string `json:"deployment"`
	Binding    string `json:"binding"`
	Namespace  string `json:"namespace"`
	VersionEnv string `json:"versionEnv"`

	Namespaced      bool `json:"namespaced"`
	OneMinorAtATime bool `json:"oneMinorAtATime"`
	// VersionFields are those of its resource's status.
	VersionFields versionFields `json:"versionFields"`
	// Releases are by their versions.
	Releases map[string]releaseIndex `json:"releases"`
	// Defaults are by the minor version of Kubernetes, such as 34. Any later one takes Latest.
	Defaults map[string]string `json:"defaults"`
	Latest   string            `json:"latest"`
}

type versionFields struct {
	Observed string `json:"observed"`
	Target   string `json:"target"`
}

type releaseIndex struct {
	// Kubernetes is the constraint for the versions that it supports, if they are known.
	Kubernetes string `json:"kubernetes,omitempty"`
	// Removable are the objects that the uninstall hook deletes.
	Removable []reference `json:"removable"`
}

type reference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	// Group and Plural are for the hook's ClusterRole.
	Group  string `json:"group"`
	Plural string `json:"plural"`
}

// peerFiles returns the subchart's index, and a folder for each manifest.
func peerFiles(manifests []peers.Manifest) (map[string][]byte, error) {
	files, index := map[string][]byte{}, map[string]peerIndex{}
	for _, peer := range []*peers.Peer{peers.KubeVirt, peers.CDI} {
		own := slices.DeleteFunc(slices.Clone(manifests), func(m peers.Manifest) bool { return m.Peer != peer })
		if err := checkReleases(peer, own); err != nil {
			return nil, err
		}
		entry := newPeerIndex(own)
		for _, m := range own {
			objects, err := chartObjects(m)
			if err != nil {
				return nil, err
			}
			entry.Releases[m.Version()] = newReleaseIndex(m, objects)
			for name, part := range splitPeer(objects) {
				if files[path.Join(peer.Name, m.Version(), name)], err = part.YAML(); err != nil {
					return nil, err
				}
			}
		}
		index[peer.Name] = entry
	}
	var err error
	files["index.yaml"], err = yaml.Marshal(index)
	return files, err
}

func checkReleases(peer *peers.Peer, manifests []peers.Manifest) error {
	if len(manifests) == 0 {
		return fmt.Errorf("the chart of the whole stack needs a manifest of %s too", peer.Serves.Kind)
	}
	for i, m := range manifests {
		if _, err := version.ParseSemantic(m.Version()); err != nil {
			return fmt.Errorf("a manifest of %s has the version %q, by which no upgrade can be judged", peer.Serves.Kind, m.Version())
		}
		if slices.ContainsFunc(manifests[:i], func(other peers.Manifest) bool { return other.Version() == m.Version() }) {
			return fmt.Errorf("two manifests of %s have the version %s", peer.Serves.Kind, m.Version())
		}
		if first := manifests[0].Operator.Namespace; m.Operator.Namespace != first {
			return fmt.Errorf("the manifests of %s have the namespaces %s and %s, and no upgrade can move it", peer.Serves.Kind, first, m.Operator.Namespace)
		}
	}
	return nil
}

func newPeerIndex(manifests []peers.Manifest) peerIndex {
	peer := manifests[0].Peer
	entry := peerIndex{
		APIVersion: peer.Serves.GroupVersion().String(), Kind: peer.Serves.Kind, Group: peer.Serves.Group, Plural: peer.Serves.Plural,
		Deployment: peer.Deployment, Binding: peer.Binding, Namespace: manifests[0].Operator.Namespace, VersionEnv: peer.VersionEnv,
		OneMinorAtATime: peer.OneMinorAtATime, Releases: map[string]releaseIndex{}, Defaults: map[string]string{},
		VersionFields: versionFields{Observed: "observedVersion", Target: "targetVersion"},
	}
	if peer == peers.KubeVirt {
		entry.Namespaced, entry.VersionFields = true, versionFields{Observed: "observedKubeVirtVersion", Target: "targetKubeVirtVersion"}
	}
	var versions []string
	newest := uint(oldestKubernetes)
	for _, m := range manifests {
		versions = append(versions, m.Version())
		if supported, known := peer.Kubernetes(m.Version()); known {
			newest = max(newest, version.MustParseGeneric(supported.Newest).Minor())
		}
	}
	for minor := uint(oldestKubernetes); minor <= newest; minor++ {
		entry.Defaults[fmt.Sprint(minor)] = peer.Pick(versions, fmt.Sprintf("1.%d", minor))
	}
	entry.Latest = peer.Pick(versions, fmt.Sprintf("1.%d", newest+1))
	return entry
}

// newReleaseIndex spares the CRDs and the namespace, which may hold what is not the stack's.
func newReleaseIndex(m peers.Manifest, objects manifest.Manifest) (entry releaseIndex) {
	if supported, known := m.Peer.Kubernetes(m.Version()); known {
		entry.Kubernetes = supported.Oldest + " - " + supported.Newest
	}
	for _, obj := range objects {
		if kind := kube.KindOf(obj.GroupVersionKind()); kind != kube.CRD && kind != kube.Namespace {
			entry.Removable = append(entry.Removable, reference{
				APIVersion: obj.GetAPIVersion(), Kind: kind.Kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), Group: kind.Group, Plural: kind.Plural,
			})
		}
	}
	return entry
}

// chartObjects returns a manifest's objects as the chart installs them.
func chartObjects(m peers.Manifest) (manifest.Manifest, error) {
	m.PreferControlPlane() // Argo CD does not let a chart see the Nodes.
	if m.Peer == peers.CDI {
		if err := dropUnstoredVersions(m.CRD); err != nil {
			return nil, err
		}
	}
	objects, err := m.Objects()
	for _, obj := range objects {
		obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{peers.ChartLabel: m.Peer.Name}))
		obj.SetAnnotations(labels.Merge(labels.Merge(obj.GetAnnotations(), keep), labels.Set{peers.ChartVersionAnnotation: m.Version()}))
	}
	return objects, err
}

// dropUnstoredVersions does to CDI's CRD what cdi-operator would. Otherwise Helm 4 would refuse each upgrade for
// that conflict, and Argo CD and Flux would fight the operator.
func dropUnstoredVersions(crd *unstructured.Unstructured) error {
	versions, _, err := unstructured.NestedSlice(crd.Object, "spec", "versions")
	if err != nil {
		return err
	}
	versions = slices.DeleteFunc(versions, func(each any) bool {
		fields, _ := each.(map[string]any)
		return fields["storage"] != true
	})
	return unstructured.SetNestedSlice(crd.Object, versions, "spec", "versions")
}

// splitPeer sets apart what the templates treat in their own way. The operator comes last in a manifest.
func splitPeer(objects manifest.Manifest) map[string]manifest.Manifest {
	last := len(objects) - 1
	files := map[string]manifest.Manifest{"operator.yaml": objects[last:]}
	for _, obj := range objects[:last] {
		name := "others.yaml"
		if obj.GetKind() == kube.Namespace.Kind && obj.GetName() == objects[last].GetNamespace() {
			name = "namespace.yaml"
		}
		files[name] = append(files[name], obj)
	}
	return files
}
