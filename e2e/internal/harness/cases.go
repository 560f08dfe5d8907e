package harness

import "testing"

// Case runs a subtest on this cluster, since a cluster of its own would cost several CPU seconds.
// The next case runs even if this one fails, so a case undoes its faults in t.Cleanup.
func (c *Cluster) Case(name string, run func(t *testing.T)) {
	parent := c.t
	defer func() { c.t = parent }()
	parent.Run(name, func(t *testing.T) {
		c.t = t
		run(t)
	})
}

// NoArgs takes back the flags that [Args] has added so far.
func NoArgs() Setting {
	return func(d *deployment) { d.args = nil }
}
