// Package stack tests the three operators together, from outside, through the HyperConverged.
package stack
