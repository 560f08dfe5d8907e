// Package chaos searches for bugs between two writes, in stale reads and in missed events.
// 'make test' runs a slice of it, and 'make chaos' all.
package chaos
