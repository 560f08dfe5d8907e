package redact

import (
	"net/url"
	"path"
	"regexp"
	"strings"
)

var (
	schemePattern = regexp.MustCompile(`^[a-z][a-z0-9+-]*://`)
	digestPattern = regexp.MustCompile(`@sha\d+:[0-9a-f]+$`)
	hostPattern   = regexp.MustCompile(`^([\w.*-]*|\[[0-9a-f:]+\]|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*)(:\d{1,5})?$`)
	// imagePattern matches a repository with its tag. It has no room for a credential, unlike the path of a download.
	imagePattern = regexp.MustCompile(`^[a-z0-9._/-]*(:[\w.-]+)?$`)
	// versionedImage matches an image with no registry. Any other tag could be the password of "user:password".
	versionedImage = regexp.MustCompile(`^[a-z0-9._-]+:(latest|v?\d+\.[\w.-]+)$`)
	diskPattern    = regexp.MustCompile(`^[\w.-]+\.(img|iso|qcow2|raw|vmdk|vhdx?|vdi|ova|gz|xz|zst|tar)$`)
	// harmlessPath matches the paths of Kubernetes' API and of the stack's own servers.
	harmlessPath = regexp.MustCompile(`^(|(api/v1|apis/[a-z0-9.]+/v\w+)(/[a-z0-9./-]*)?|(validate|mutate)[a-z-]*|convert|v2/|healthz|readyz|metrics)$`)
)

// reduceAddress keeps the scheme, the host, and an image or the name of a disk's file. It also returns what it has dropped.
// It does not parse, since a password that is not escaped makes a parser fail, or take it for the host or the path.
func reduceAddress(value string) (kept string, dropped []string) {
	if strings.Contains(value, ",") && !strings.ContainsAny(value, "@?#") && !strings.Contains(value, "://") {
		return reduceList(value)
	}
	scheme, digest := schemePattern.FindString(value), digestPattern.FindString(value)
	rest := strings.TrimSuffix(strings.TrimPrefix(value, scheme), digest)
	at, query := strings.LastIndex(rest, "@"), strings.IndexAny(rest, "?#")
	if query >= 0 && at > query { // Either may be part of the credential.
		return scheme + Mark, append(credentialsIn(rest[:at]), valuesIn(rest[query+1:])...)
	}
	var login, parameters string
	if query >= 0 {
		rest, parameters, dropped = rest[:query], "?"+Mark, valuesIn(rest[query+1:])
	}
	if at >= 0 {
		rest, login, dropped = rest[at+1:], Mark+"@", append(dropped, credentialsIn(rest[:at])...)
	}
	place, more := reducePlace(rest, !isImageScheme(scheme))
	return scheme + login + place + digest + parameters, append(dropped, more...)
}

func isImageScheme(scheme string) bool {
	return scheme == "" || strings.HasPrefix(scheme, "docker") || strings.HasPrefix(scheme, "oci")
}

// reduceList is for hosts with commas between them, such as those that need no proxy.
func reduceList(value string) (kept string, dropped []string) {
	items := strings.Split(value, ",")
	for i, item := range items {
		var more []string
		items[i], more = reduceAddress(strings.TrimSpace(item))
		dropped = append(dropped, more...)
	}
	return strings.Join(items, ","), dropped
}

func reducePlace(place string, isDownload bool) (kept string, dropped []string) {
	host, rest, hasPath := strings.Cut(place, "/")
	switch folder, file := path.Split(rest); {
	case !hasPath && !isDownload && versionedImage.MatchString(host):
		return place, nil
	case !hostPattern.MatchString(host):
		return Mark, credentialsIn(place)
	case harmlessPath.MatchString(rest), !isDownload && imagePattern.MatchString(rest), folder == "" && diskPattern.MatchString(file):
		return place, nil
	case diskPattern.MatchString(file):
		return host + "/" + Mark + "/" + file, []string{folder}
	}
	return host + "/" + Mark, []string{rest}
}

func credentialsIn(login string) []string {
	_, password, _ := strings.Cut(login, ":")
	return withUnescaped(login, password)
}

func valuesIn(query string) (values []string) {
	for parameter := range strings.SplitSeq(query, "&") {
		values = append(values, withUnescaped(parameter[strings.Index(parameter, "=")+1:])...)
	}
	return values
}

func withUnescaped(values ...string) []string {
	for _, value := range values {
		if plain, err := url.PathUnescape(value); err == nil {
			values = append(values, plain)
		}
	}
	return values
}
