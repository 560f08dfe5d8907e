// Package compat checks Keelson against facts about the upstream operators, which are kept outside the
// repository. Run its tests with make compat.
package compat
