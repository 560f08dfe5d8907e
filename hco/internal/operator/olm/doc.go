// Package olm does the operator's part when the Operator Lifecycle Manager has installed it.
package olm
