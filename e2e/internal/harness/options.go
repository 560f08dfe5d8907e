package harness

import (
	"slices"

	"keelson.dev/tools/sandbox"
)

// Option changes the cluster that [New] starts.
type Option func(*config)

// Only installs and starts just these operators. The CRDs of the others do not exist.
func Only(ops ...Operator) Option {
	return func(c *config) { c.installed = ops }
}

// Stopped installs these operators, but leaves it to the test to start them.
func Stopped(ops ...Operator) Option {
	return func(c *config) { c.stopped = append(c.stopped, ops...) }
}

// AllStopped starts no operator.
func AllStopped() Option {
	return Stopped(sandbox.Operators()...)
}

// NoWebhooks leaves out the operators' admission webhooks, for a test of what gets past them.
func NoWebhooks() Option {
	return func(c *config) { c.noWebhooks = true }
}

// With configures an operator.
func With(op Operator, settings ...Setting) Option {
	return func(c *config) { c.operators[op].apply(settings) }
}

type config struct {
	installed  []Operator
	stopped    []Operator
	noWebhooks bool
	operators  map[Operator]*operator
}

func newConfig(options []Option) config {
	c := config{installed: sandbox.Operators(), operators: map[Operator]*operator{}}
	for _, op := range sandbox.Operators() {
		c.operators[op] = &operator{}
	}
	for _, option := range options {
		option(&c)
	}
	return c
}

func (c config) running() []Operator {
	return slices.DeleteFunc(slices.Clone(c.installed), func(op Operator) bool { return slices.Contains(c.stopped, op) })
}

// Setting changes how an operator runs. Like an edit of a Deployment, it holds for every later
// start, until another overrides it.
type Setting func(*deployment)

// Args adds flags, such as "--failure-grace=2s".
func Args(args ...string) Setting {
	return func(d *deployment) { d.args = append(d.args, args...) }
}

// Env sets an environment variable.
func Env(name, value string) Setting {
	return func(d *deployment) { d.env = append(d.env, name+"="+value) }
}

// Version runs a build of the same source that is stamped with another version.
// The empty version is the regular build.
func Version(version string) Setting {
	return func(d *deployment) { d.version = version }
}

// deployment is how an operator is to run.
type deployment struct {
	args    []string
	env     []string
	version string
}

func (d *deployment) apply(settings []Setting) {
	for _, setting := range settings {
		setting(d)
	}
}

func (d *deployment) electsLeader() bool {
	return !slices.Contains(d.args, "--leader-elect=false")
}
