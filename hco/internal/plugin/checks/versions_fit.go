package checks

import (
	"cmp"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/shared/api"
)

func (seen Observation) site() install.Site {
	return install.Site{Kubernetes: seen.kubernetes, StorageClasses: seen.storageClasses.value}
}

// checkReleases compares KubeVirt with the cluster's Kubernetes, and CDI with its storage.
// A misfit fails nothing, since such a pair often works, and no API tells when it does not.
func checkReleases(seen Observation) (results []Result) {
	for _, peer := range install.Peers {
		if why, fix := peer.Misfit(seen.releaseOf(peer), seen.site()); why != "" {
			results = append(results, result(Warning, "%s", why).withFix("%s", fix))
		}
	}
	return results
}

// releaseOf returns the one that runs, or that is about to be installed. It is "" if that is not known.
func (seen Observation) releaseOf(peer *install.Peer) string {
	running := component.Named(peer.Kind).Report(seen.input.ExistingOrEmpty(peer.Kind)).Version
	if peer == install.KubeVirt {
		if target := api.OrZero(seen.target).Version; target != "" {
			return target
		}
		running = cmp.Or(running, seen.virtOperator.value.Version)
	}
	definition := seen.components[peer.Kind].value.definition
	if seen.pre && (definition == nil || peer.WouldMove(definition, running, seen.site())) {
		return peer.Default(seen.site())
	}
	return running
}
