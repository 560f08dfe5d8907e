package diagnosis

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/terminal"
)

func observation(t *testing.T, status string, others map[string]cluster.OperatorState) Observation {
	seen := Observation{Namespace: "ns", HyperConverged: &hcov1.HyperConverged{}, Operators: map[string]cluster.Operator{}}
	require.NoError(t, yaml.UnmarshalStrict([]byte(status), &seen.HyperConverged.Status))
	for _, name := range []string{cluster.HCO, cluster.SSP, cluster.CDI} {
		seen.Operators[name] = cluster.Operator{State: cluster.Running}
		if state, differs := others[name]; differs {
			seen.Operators[name] = cluster.Operator{State: state, Why: "why"}
		}
	}
	return seen
}

func TestHealth(t *testing.T) {
	const good = `{conditions: [{type: Available, status: "True"}], components: [{name: CDI, state: Healthy}]`
	for name, tc := range map[string]struct {
		status    string
		operators map[string]cluster.OperatorState
		healthy   bool
	}{
		"all is well":            {good + `}`, nil, true},
		"an image lags":          {good + `, dataImportCronTemplates: [{status: {conditions: [{type: UpToDate, status: "False"}]}}]}`, nil, true},
		"the real CDI":           {good + `}`, map[string]cluster.OperatorState{cluster.CDI: cluster.NotFound}, true},
		"no right to look":       {good + `}`, map[string]cluster.OperatorState{cluster.HCO: cluster.Unknown}, true},
		"nobody keeps it true":   {good + `}`, map[string]cluster.OperatorState{cluster.HCO: cluster.NotRunning}, false},
		"a stopped stub":         {good + `}`, map[string]cluster.OperatorState{cluster.CDI: cluster.NotRunning}, false},
		"another generation":     {good + `, observedGeneration: 9}`, nil, false},
		"no lines of components": {`conditions: [{type: Available, status: "False", message: why}]`, nil, false},
	} {
		assert.Equal(t, tc.healthy, Diagnose(observation(t, tc.status, tc.operators)).Healthy, name)
	}
}

func TestTree(t *testing.T) {
	seen := observation(t, `
versions: [{version: "1.0"}]
conditions: [{type: Degraded, status: "True", message: SSP has no conditions}]
components: [{name: SSP, state: Degraded, message: "SSP has no conditions \e[2J"}]
dataImportCronTemplates:
  - {metadata: {name: a}, status: {conditions: [{type: UpToDate, status: "False", reason: NoDigest, message: none yet}]}}
  - {metadata: {name: b}, status: {conditions: [{type: UpToDate, status: "False", reason: NoDigest}]}}
  - {metadata: {name: c}, status: {conditions: [{type: UpToDate, status: "True"}]}}`, map[string]cluster.OperatorState{cluster.SSP: cluster.NotRunning})
	root := Diagnose(seen)
	assert.Equal(t, `HyperConverged ns/kubevirt-hyperconverged  Degraded  1.0
├─ hco-operator  Running
├─ SSP  Degraded
│  │  cause: SSP has no conditions \x1b[2J
│  │  next:  first start ssp-operator
│  └─ ssp-operator  NotRunning
│        cause: ssp-operator is not running: why
│        next:  install or start ssp-operator
└─ golden images  1 of 3 up to date
   └─ a; b  NoDigest
         none yet
`, root.Tree(terminal.Plain))
	assert.Equal(t, "Degraded, SSP Degraded", root.Progress())
}

func TestTheNextStepIsHCOsOwn(t *testing.T) {
	root := Diagnose(observation(t, `components: [{name: SSP, state: Degraded, message: workloads exist, next: do this}]`, nil))
	assert.Equal(t, []Problem{{"workloads exist", "do this"}}, root.Children[1].Problems)
}

func TestAStatusIsNotBelievedAgainstTheCluster(t *testing.T) {
	for name, change := range map[string]func(*Observation){
		"a component has vanished": func(seen *Observation) { seen.Vanished = map[string]string{"SSP": "SSP ns/s"} },
		"HCO cannot report": func(seen *Observation) {
			seen.Operators[cluster.HCO] = cluster.Operator{State: cluster.Running, Trouble: "forbidden"}
		},
	} {
		seen := observation(t, `{conditions: [{type: Available, status: "True"}], components: [{name: SSP, state: Healthy}]}`, nil)
		change(&seen)
		assert.False(t, Diagnose(seen).Healthy, name)
	}
}
