package crdwatch

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/cached"
	"keelson.dev/shared/kube"
)

// watchDefinitions follows each object by which the kind can come to be served.
func (k *Kind) watchDefinitions(ctx context.Context, notify func(cached.Change)) {
	k.definitions.Watch(ctx, cached.Scope{Kind: kube.CRD, Name: k.kind.CRDName()}, notify)
	if k.kind.MayBeAggregated {
		k.definitions.Watch(ctx, cached.Scope{Kind: kube.APIService, Name: k.kind.Version + "." + k.kind.Group}, notify)
	}
}

// Definition asks the API server for the kind's CRD, or else its APIService. It is nil if there is none.
func (k *Kind) Definition(ctx context.Context) (*metav1.PartialObjectMetadata, error) {
	return kube.Definition(ctx, k.mgr.GetAPIReader(), k.kind)
}

// Presence asks the API server about the kind. State alone must not cause a deletion: it may lag,
// and it takes a kind for absent while a starting API server has not listed it yet.
func (k *Kind) Presence(ctx context.Context) (kube.Presence, error) {
	return kube.PresenceOf(ctx, k.mgr.GetAPIReader(), k.kind, k.State() == Served)
}

// LastPresence is Presence as the watch has last seen it. It must not cause a deletion either.
func (k *Kind) LastPresence(ctx context.Context) (kube.Presence, error) {
	return kube.PresenceOf(ctx, k.definitions, k.kind, k.State() == Served)
}
