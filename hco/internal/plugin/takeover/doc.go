// Package takeover replaces upstream's HCO and SSP with Keelson's in a running cluster, and gives the cluster back.
//
// A [Takeover] is planned from what is left of upstream, and a [Revert] from the backup, which is written before
// anything else. Both are planned afresh after each step, so a run may end at any point.
package takeover
