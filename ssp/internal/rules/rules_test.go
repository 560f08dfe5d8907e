package rules

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/json"
)

const sampleVM = `{"spec":{"template":{
	"metadata":{"annotations":{"a.b/c":"1e-999999999"}},
	"spec":{"hostname":"héllo","domain":{
		"cpu":{"cores":4},
		"memory":{"guest":"1Gi","maxGuest":"2Gi"},
		"devices":{"disks":[{"name":"root","disk":{"bus":"virtio"}},{"name":"data","disk":{"bus":"sata"}}]}}}}}}`

func decodeVM(t require.TestingT, text string) (vm map[string]any) {
	require.NoError(t, json.Unmarshal([]byte(text), &vm))
	return vm
}

// oneRule writes a list of one rule. A ~ stands for the start of a path into the domain.
func oneRule(kind, path, arguments string) string {
	text := fmt.Sprintf(`[{"name":"r","message":"m","rule":%q,"path":%q,%s}]`, kind, path, arguments)
	return strings.ReplaceAll(text, "~", "jsonpath::.spec.domain")
}

const (
	buses    = "~.devices.disks[*].disk.bus"
	cdBuses  = "~.devices.disks[*].cdrom.bus"
	hostname = "jsonpath::.spec.hostname"
)

var checks = map[string]struct{ rules, want string }{
	"bounds are inclusive":  {oneRule("integer", "~.cpu.cores", `"min":4,"max":4`), ""},
	"above max":             {oneRule("integer", "~.cpu.cores", `"max":3`), "must be at most 3"},
	"quantity":              {oneRule("integer", "~.memory.guest", `"min":1073741825`), "must be at least 1073741825"},
	"quantity as a bound":   {oneRule("integer", "~.memory.guest", `"min":"1Gi"`), ""},
	"path as a bound":       {oneRule("integer", "~.memory.maxGuest", `"max":"~.memory.guest"`), "must be at most 1073741824"},
	"ambiguous bound":       {oneRule("integer", "~.cpu.cores", `"max":"~.memory.*"`), "must match one value, but matches 2"},
	"unset topology is 1":   {oneRule("integer", "~.cpu.threads", `"min":1,"max":1,"valid":"~.cpu.threads"`), ""},
	"unset number is 0":     {oneRule("integer", "~.resources.requests.memory", `"min":1`), "must be at least 1"},
	"unset text is empty":   {oneRule("string", "~.machine.type", `"maxLength":0`), ""},
	"not a number":          {oneRule("integer", hostname, `"min":1`), `cannot be checked: "héllo" is not a 64-bit`},
	"huge exponent":         {oneRule("integer", `jsonpath::.metadata.annotations.a\.b/c`, `"min":1`), `"1e-999999999" is not`},
	"length in bytes":       {oneRule("string", hostname, `"maxLength":5`), "must be at most 5 bytes long"},
	"not text":              {oneRule("string", "~.cpu", `"minLength":1`), "an object is not text"},
	"enum":                  {oneRule("enum", buses, `"values":["sata","virtio"]`), ""},
	"every match must pass": {oneRule("enum", buses, `"values":["virtio"]`), `must be one of "virtio"`},
	"path in an enum":       {oneRule("enum", buses, `"values":["virtio","~.devices.disks[1].disk.bus"]`), ""},
	"filter":                {oneRule("enum", `~.devices.disks[?(@.name=="root")].disk.bus`, `"values":["virtio"]`), ""},
	"descent":               {oneRule("enum", "jsonpath::$..bus", `"values":["sata"]`), "must be one of"},
	"regex is unanchored":   {oneRule("regex", hostname, `"regex":"ll"`), ""},
	"regex":                 {oneRule("regex", hostname, `"regex":"^ll"`), `must match "^ll"`},
	"no match":              {oneRule("enum", cdBuses, `"values":["sata"],"justWarning":true`), "nothing matches"},
	"valid skips":           {oneRule("enum", cdBuses, `"values":["sata"],"valid":"`+cdBuses+`"`), ""},
	"valid out of range":    {oneRule("integer", "~.cpu.cores", `"max":1,"valid":"~.devices.disks[9]"`), ""},
	"valid applies":         {oneRule("integer", "~.cpu.cores", `"max":1,"valid":"~.cpu"`), "must be at most 1"},
}

func TestCheck(t *testing.T) {
	for name, tc := range checks {
		t.Run(name, func(t *testing.T) {
			parsed, err := Parse(tc.rules)
			require.NoError(t, err)
			vm := decodeVM(t, sampleVM)
			violations := parsed.Check(vm)
			assert.Equal(t, decodeVM(t, sampleVM), vm, "the VM must not change")
			if tc.want == "" {
				assert.Empty(t, violations)
				return
			}
			require.Len(t, violations, 1)
			assert.Contains(t, violations[0].Message, tc.want)
			assert.False(t, violations[0].Warning)
		})
	}
}

func TestWarningOnAnEmptyVM(t *testing.T) {
	parsed, err := Parse(oneRule("integer", "~.cpu.cores", `"min":2,"justWarning":true`))
	require.NoError(t, err)
	assert.Equal(t, []Violation{{
		Rule: "r", Field: "spec.template.spec.domain.cpu.cores", Value: "1",
		Message: `rule "r" says "m": must be at least 2`, Warning: true,
	}}, parsed.Check(nil))
}

func TestWorkIsLimited(t *testing.T) {
	vm := decodeVM(t, strings.Replace(sampleVM, "héllo", strings.Repeat("a", 1<<20), 1))
	for _, text := range []string{
		oneRule("regex", hostname, `"regex":"a{1000}b"`),
		oneRule("string", "jsonpath::..['a','b']", `"minLength":1`),
	} {
		parsed, err := Parse(text)
		require.NoError(t, err)
		violations := parsed.Check(vm)
		require.Len(t, violations, 1)
		assert.Contains(t, violations[0].Message, errTooCostly.Error())
	}
}

func TestGuardedSurvivesAPanic(t *testing.T) {
	assert.ErrorContains(t, guarded(func() error { panic("out of range") }), "out of range")
}

func onPath(path string) string { return oneRule("string", path, `"minLength":1`) }

var malformed = map[string]string{
	"not a JSON array":        `{}`,
	"longer than 65536":       strings.Repeat(" ", maxTextBytes+1),
	"more than 100 rules":     "[" + strings.Repeat("{},", maxRules) + "{}]",
	"are all required":        `[{"name":"r"}]`,
	"the same name":           strings.ReplaceAll(onPath("~")+onPath("~"), "][", ","),
	`the type "float"`:        oneRule("float", "~", `"min":1`),
	`"true" is not`:           oneRule("integer", "~", `"min":true`),
	`"1e30" is not`:           oneRule("integer", "~", `"max":1e30`),
	"from 1 to 256 values":    oneRule("enum", "~", `"values":[]`),
	"missing closing":         oneRule("regex", "~", `"regex":"("`),
	"repeats too much":        oneRule("regex", "~", `"regex":"(abcdefgh){1000}"`),
	"does not start with":     onPath(".spec"),
	"longer than 512":         onPath("~" + strings.Repeat(".a", maxPathBytes)),
	"unterminated array":      onPath("~["),
	"without braces":          onPath("~}{.a"),
	`unexpected word "range"`: onPath("~ range"),
	"only one ..":             onPath("~..a[?(@..b)]"),
	"one union":               onPath("~[0,0][0,0]"),
	"at most 16 members":      onPath("~[" + strings.Repeat("0,", maxUnionWidth) + "0]"),
}

func TestParseRefuses(t *testing.T) {
	for want, text := range malformed {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParseAndCheck(f *testing.F) {
	for _, tc := range checks {
		f.Add(tc.rules, sampleVM)
	}
	for _, text := range malformed {
		f.Add(text[:min(len(text), 1024)], "{}")
	}
	f.Fuzz(func(t *testing.T, text, vmText string) {
		parsed, err := Parse(text)
		var vm map[string]any
		if err != nil || json.Unmarshal([]byte(vmText), &vm) != nil {
			return
		}
		for _, v := range parsed.Check(vm) {
			shown := v.Field + v.Message
			require.Less(t, len(shown), 16<<10)
			require.False(t, strings.ContainsFunc(shown, unicode.IsControl), shown)
		}
	})
}
