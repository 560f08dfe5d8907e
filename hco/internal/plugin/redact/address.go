package redact

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"keelson.dev/shared/redact"
)

var (
	hostPattern = regexp.MustCompile(`^([\w.*-]*|\[[0-9a-f:]+\]|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*)(:\d{1,5})?$`)
	// imagePattern matches a repository with its tag. It has no room for a credential, unlike the path of a download.
	imagePattern = regexp.MustCompile(`^[a-z0-9._/-]*(:[\w.-]+)?$`)
	// versionedImage matches an image with no registry. Any other tag could be the password of "user:password".
	versionedImage = regexp.MustCompile(`^[a-z0-9._-]+:(latest|v?\d+\.[\w.-]+)$`)
	diskPattern    = regexp.MustCompile(`^[\w.-]+\.(img|iso|qcow2|raw|vmdk|vhdx?|vdi|ova|gz|xz|zst|tar)$`)
	// harmlessPath matches the paths of Kubernetes' API and of the stack's own servers.
	harmlessPath = regexp.MustCompile(`^(|(api/v1|apis/[a-z0-9.]+/v\w+)(/[a-z0-9./-]*)?|(validate|mutate)[a-z-]*|convert|v2/|healthz|readyz|metrics)$`)
)

// reduceAddress keeps the scheme, the host, and an image or the name of a disk's file. It also returns what it has dropped.
func reduceAddress(c class, value string) (kept string, dropped []string) {
	if strings.Contains(value, ",") && !strings.ContainsAny(value, "@?#") && !strings.Contains(value, "://") {
		return reduceList(c, value)
	}
	parts := redact.Cut(value)
	if parts.Login != "" {
		dropped = credentialsIn(strings.TrimSuffix(parts.Login, "@"))
	}
	if parts.Query != "" {
		dropped = append(dropped, valuesIn(parts.Query[1:])...)
	}
	var more []string
	parts.Place, more = reducePlace(parts.Place, !isImage(c, parts))
	return parts.Masked(Mark), append(dropped, more...)
}

// isImage needs a sign of one, since the path of any other address may be its credential.
func isImage(c class, parts redact.Parts) bool {
	if parts.Scheme == "" {
		return c == image || parts.Digest != ""
	}
	return strings.HasPrefix(parts.Scheme, "docker") || strings.HasPrefix(parts.Scheme, "oci")
}

// reduceList is for hosts with commas between them, such as those that need no proxy.
func reduceList(c class, value string) (kept string, dropped []string) {
	items := strings.Split(value, ",")
	for i, item := range items {
		var more []string
		items[i], more = reduceAddress(c, strings.TrimSpace(item))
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
