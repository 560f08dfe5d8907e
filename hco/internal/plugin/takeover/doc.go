// Package takeover replaces upstream's HCO and SSP with Keelson's in a running cluster, and gives the cluster back.
//
// Both ways are a list of steps. A takeover is planned from what is left of upstream, and a revert from the backup,
// which is written before anything else. Every step can be repeated, so a run may end at any point.
package takeover
