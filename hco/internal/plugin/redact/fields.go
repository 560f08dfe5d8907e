package redact

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// class says how much of a string is safe.
type class int

const (
	// unlisted strings are taken out.
	unlisted class = iota
	// A name stays whole. So do versions, enumerations and their like.
	name
	// An address is a URL or a proxy, of which the host stays.
	address
	// Of an image, the repository and the tag stay too.
	image
	// In prose, the plain words stay.
	prose
)

// The allow-lists go by the last word of a key, in the singular: storageClassName is a name, and so is --kubevirt-namespace.
var (
	nameKeys = sets.New(strings.Fields(`
		name namespace hostname kind version uid group resource subresource plural singular categories scope finalizer manager operation op verb
		ref map class controller component app instance role tier node pod container service operator provisioner driver
		type mode policy policies strategy method action effect phase state status reason profile gate feature cipher model vendor bus
		architecture arch os platform flavor workload size protocol scheme port ip cidr subnet families affinity domain zone region selector
		path dir file format medium level verbosity v schedule time timestamp ts timeout deadline period grace interval lifetime duration before
		generation revision count replica limit request threshold percentage overhead unavailable available surge
		cpu memory storage capacity add drop tail logger caller pos
		crd source collect machine interface scc termination`)...)
	addressKeys = sets.New(strings.Fields(`url uri endpoint proxy host server address addresses`)...)
	imageKeys   = sets.New("image", "registry", "registries", "repository")
	proseKeys   = sets.New(strings.Fields(`message msg error err next note warning expression stacktrace object field by cause from to lock addr reflector`)...)

	// numberKeys hold numbers of any size, as nameKeys do.
	numberKeys = sets.New(strings.Fields(`second byte user code priority weight qps burst rate mtu`)...)
	// wholeNameKeys end in a word that a credential's key may end in too.
	wholeNameKeys = sets.New(strings.Fields(`
		cloneStrategyOverride serviceAccount monitorAccount holderIdentity Digest digest pod-template-hash controller-revision-hash
		kubernetes.io/config.hash cdi.kubevirt.io/storage.import.sourceDesiredDigest ssp.kubevirt.io/image-proof
		keelson.dev/digest keelson.dev/proof keelson.dev/import-proof keelson.dev/cluster-monitoring-proof`)...)

	// selectorKeys hold labels by which the stack's pods are placed or found, and amountKeys hold quantities.
	selectorKeys = sets.New("nodeSelector", "matchLabels", "selector")
	amountKeys   = sets.New("requests", "limits", "capacity", "allocatable", "allocatedResources", "hard", "used", "overhead", "storageClass")

	// knownDomains are those whose labels and annotations mean what their names say.
	knownDomains = []string{"keelson.dev", "kubevirt.io", "kubernetes.io", "k8s.io", "openshift.io", "helm.sh", "fluxcd.io", "argoproj.io", "operator-sdk"}
	// proseAnnotations begin the keys of the stack's own annotations that no last word covers.
	proseAnnotations = []string{
		"pause.hco.kubevirt.io/", "hco.kubevirt.io/alerts", "keelson.dev/trouble", "keelson.dev/held", "keelson.dev/written-", "keelson.dev/managed-by",
		"keelson.dev/kept-from", "keelson.dev/retiring",
	}
)

var (
	lastWordPattern = regexp.MustCompile(`([A-Z]?[a-z]+|[A-Z]+s?)$`)
	namePattern     = regexp.MustCompile(`^[\w./:,*+~%-]{0,253}$`)
	// constant matches what is safe under any key: a switch, a time, and a number with a unit.
	constant = regexp.MustCompile(`^(|(?i:true|false)|\d{4}-\d\d-\d\dT[\d:.]+Z|(\d{1,6}(\.\d+)?(ms|[smhkMGT%]|[KMGT]i))+|\d{1,3})$`)
	// safeVariable matches the environment variables that say what runs, and where.
	safeVariable = regexp.MustCompile(`(?i)(^|_)(IMAGE|VERSION|NAMESPACE|VERBOSITY|PULL_POLICY|PROXY|ENDPOINT)$`)
)

func endsInOneOf(words sets.Set[string], key string) bool {
	word := strings.ToLower(lastWordPattern.FindString(key))
	return words.HasAny(word, strings.TrimSuffix(word, "s"))
}

// classOfKey goes by the key alone.
func classOfKey(key string) class {
	switch {
	case endsInOneOf(nameKeys, key), wholeNameKeys.Has(key):
		return name
	case endsInOneOf(imageKeys, key), key == "imageID":
		return image
	case endsInOneOf(addressKeys, key), key == "uploadProxyURLOverride":
		return address
	case endsInOneOf(proseKeys, key):
		return prose
	}
	return unlisted
}

// field is the place of a value. An item of a list has the list's.
type field struct {
	key, parent string
	// siblings are the object that holds it.
	siblings map[string]any
}

func (f field) has(sibling string) bool { return f.siblings[sibling] != nil }

// classOf judges a string by its place, and by whether it has the form that the place calls for.
func (f field) classOf(value string) class {
	switch c := f.class(); {
	case constant.MatchString(value):
		return name
	case c == name && !namePattern.MatchString(value):
		return prose
	default:
		return c
	}
}

// keepsNumber reports whether a number is too short for a credential, or in a place that calls for one.
func (f field) keepsNumber(digits string) bool {
	isPriority := f.key == "value" && f.has("preemptionPolicy")
	return f.classOf(digits) == name || endsInOneOf(numberKeys, f.key) || isPriority
}

func (f field) class() class {
	variable, _ := f.siblings["name"].(string)
	isTerm := f.has("operator") || f.has("effect") // A selector's requirement, a taint or a toleration.
	switch {
	case f.parent == "annotations":
		return classOfAnnotation(f.key)
	case f.parent == "labels" && isInKnownDomain(f.key), selectorKeys.Has(f.parent), amountKeys.Has(f.parent):
		return name
	case f.parent == "env" && f.key == "value" && safeVariable.MatchString(variable):
		return classOfKey(variable)
	case isTerm && slices.Contains([]string{"key", "value", "values"}, f.key):
		return name
	case f.key == "key" && (strings.HasSuffix(f.parent, "Ref") || f.parent == "items"), f.key == "topologyKey":
		return name
	}
	return classOfKey(f.key)
}

func classOfAnnotation(key string) class {
	switch {
	case slices.ContainsFunc(proseAnnotations, func(prefix string) bool { return strings.HasPrefix(key, prefix) }):
		return prose
	case isInKnownDomain(key):
		return classOfKey(key)
	}
	return unlisted
}

func isInKnownDomain(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.ContainsFunc(knownDomains, func(known string) bool { return domain == known || strings.HasSuffix(domain, "."+known) })
}

// holdsSettings reports whether a string is a patch, or other settings of the stack in JSON.
func (f field) holdsSettings() bool {
	return f.key == "patch" || f.parent == "annotations" && isInKnownDomain(f.key) &&
		slices.ContainsFunc([]string{"/jsonpatch", "-only-fields", "/tuningPolicy"}, func(end string) bool { return strings.HasSuffix(f.key, end) })
}
