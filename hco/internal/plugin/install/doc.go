// Package install plans an install or an upgrade of the whole stack: the peers' operators, Keelson's, and the HyperConverged.
package install
