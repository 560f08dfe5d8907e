// Package chaos searches for bugs between two writes, in stale reads, in missed events and in what people do meanwhile.
// 'make test-long' runs a slice of it, and 'make chaos' all.
package chaos
