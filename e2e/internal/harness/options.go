package harness

import (
	"slices"

	"keelson.dev/tools/sandbox"
)

// Option changes the cluster that [New] starts.
type Option func(*config)

// Only installs and starts just these operators. On a sandbox the CRDs of the others do
// not exist. On kind they do, but the others are scaled down and have no webhooks.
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

// Converting prepares a sandbox for [Sandbox.Conversion]. No test may then reach the template validator, whose Service leads off loopback.
func Converting() Option {
	return func(c *config) { c.converting = true }
}

// FullSpeed lets a sandbox's control plane use every core, for a test that measures times. It implies [ShippedTimings].
func FullSpeed() Option {
	return func(c *config) { c.fullSpeed, c.shippedTimings = true, true }
}

// Alone runs the test before the parallel ones of its package, for a count that grows on a busy machine.
func Alone() Option {
	return func(c *config) { c.alone = true }
}

// With configures an operator.
func With(op Operator, settings ...Setting) Option {
	return func(c *config) { c.deployments[op].apply(settings) }
}

type config struct {
	installed      []Operator
	stopped        []Operator
	noWebhooks     bool
	fullSpeed      bool
	shippedTimings bool
	alone          bool
	released       string
	converting     bool
	deployments    map[Operator]*deployment
}

func newConfig(options []Option) config {
	c := config{installed: sandbox.Operators(), deployments: map[Operator]*deployment{}}
	for _, op := range sandbox.Operators() {
		c.deployments[op] = &deployment{}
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
// The empty version is the regular build. On kind, the only other is [NextVersion].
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
