package plugin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"

	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/yaml"

	"keelson.dev/hco/internal/plugin/terminal"
)

// describeContext names the context and the server. It makes no request.
func describeContext(flags *genericclioptions.ConfigFlags) (string, error) {
	config, err := flags.ToRESTConfig()
	if err != nil {
		return "", err
	}
	kubeconfig, err := flags.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return "", err
	}
	server := config.Host
	if address, err := url.Parse(server); err == nil && address.Host != "" {
		address.User = nil
		server = address.String()
	}
	return fmt.Sprintf("Context %s, server %s", cmp.Or(*flags.Context, kubeconfig.CurrentContext, "(none)"), server), nil
}

// contextFlags returns those that another command needs to use the context that was given, as a shell takes them. It is "" if none was.
func contextFlags(flags *genericclioptions.ConfigFlags) string {
	if *flags.Context == "" {
		return ""
	}
	text := "--context=" + quote(*flags.Context)
	if *flags.KubeConfig != "" { // The name means nothing in another file.
		text += " --kubeconfig=" + quote(*flags.KubeConfig)
	}
	return terminal.Text(text)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// advisedCommand matches one up to where flags can go. kubectl takes none before the name of a plugin.
var advisedCommand = regexp.MustCompile(`\bkubectl (?:hco [a-z]+|(?:-n \S+ )?(?:annotate|apply|create|delete|describe|edit|get|label|logs|patch|rollout|scale|taint|uncordon|wait))\b`)

// contextWriter adds flags to each kubectl command that is written through it. A write must hold whole commands, or a whole document.
type contextWriter struct {
	io.Writer
	Flags string
	// Format is "json" or "yaml" if the writes are such documents.
	Format string
}

func (w contextWriter) Write(text []byte) (int, error) {
	if !advisedCommand.Match(text) {
		return w.Writer.Write(text)
	}
	rewritten, err := w.rewrite(text)
	if err == nil {
		_, err = w.Writer.Write(rewritten)
	}
	return len(text), err
}

func (w contextWriter) rewrite(text []byte) ([]byte, error) {
	inJSON, _ := json.Marshal(w.Flags) // A string always encodes.
	inJSON = inJSON[1 : len(inJSON)-1]
	switch w.Format {
	case "json":
		return insert(text, string(inJSON)), nil
	case "yaml": // How a string is quoted there depends on all of it.
		document, err := yaml.YAMLToJSON(text)
		if err != nil {
			return nil, err
		}
		document, err = terminal.YAML(json.RawMessage(insert(document, string(inJSON))))
		return append([]byte("---\n"), document...), err
	}
	return insert(text, w.Flags), nil
}

func insert(text []byte, flags string) []byte {
	return advisedCommand.ReplaceAllFunc(text, func(match []byte) []byte { return fmt.Appendf(nil, "%s %s", match, flags) })
}

// unwrapped returns where a writer's text ends up, which may be a terminal.
func unwrapped(out io.Writer) io.Writer {
	if w, ok := out.(contextWriter); ok {
		return w.Writer
	}
	return out
}
