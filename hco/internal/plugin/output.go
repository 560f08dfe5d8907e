package plugin

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/plugin/terminal"
)

// output is the value of -o. The zero value is text for a person.
type output string

const (
	outputJSON output = "json"
	outputYAML output = "yaml"
)

// outputFlag gives a command the flag -o.
func (p *plugin) outputFlag(cmd *cobra.Command) {
	cmd.Flags().VarP(&p.output, "output", "o", "json or yaml, in place of text")
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{string(outputJSON), string(outputYAML)}, cobra.ShellCompDirectiveNoFileComp))
}

func (o *output) String() string { return string(*o) }

func (*output) Type() string { return "format" }

func (o *output) Set(value string) error {
	*o = output(value)
	if *o != "" && *o != outputJSON && *o != outputYAML {
		return errors.New("--output must be json or yaml")
	}
	return nil
}

// format returns a report in the chosen form. It drops the encoders' errors: a report holds only plain values.
func (o *output) format(report any, text func() string) string {
	switch *o {
	case outputJSON:
		encoded, _ := terminal.JSON(report)
		return string(encoded) + "\n"
	case outputYAML:
		encoded, _ := terminal.YAML(report)
		return "---\n" + string(encoded)
	}
	return text()
}

// printObjects prints manifests: in YAML, or with -o json as one List.
func (p *plugin) printObjects(objects ...*unstructured.Unstructured) error {
	text, err := terminal.Documents(objects...)
	if p.output == outputJSON {
		text, err = terminal.JSON(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
		text = append(text, '\n')
	}
	if err == nil {
		_, err = unwrapped(p.Out).Write(text)
	}
	return err
}

// printResult prints a report in the form that -o asks for.
func (p *plugin) printResult(report any, text func() string) {
	fmt.Fprint(p.Out, p.output.format(report, text))
}
