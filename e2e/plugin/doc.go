// Package plugin tests kubectl-hco against the running stack. Its diagnosis of the five founding failures is tested with them.
package plugin
