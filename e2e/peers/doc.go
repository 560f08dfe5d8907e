// Package peers runs Keelson beside the real KubeVirt and CDI, under 'make e2e-peers'.
package peers
