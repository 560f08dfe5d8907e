// Package release tests what 'make dist' writes, with nothing else of the repository.
package release
