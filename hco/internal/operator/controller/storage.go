package controller

import (
	"context"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/storage"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// storagePart keeps a failure out of the stack's health. The images that it holds up say so, and so does 'kubectl hco check'.
const storagePart = "storage"

// completeStorageProfiles lets CDI make claims in the classes whose provisioner it does not know.
func (s *run) completeStorageProfiles(ctx context.Context, p *pass.Pass) {
	kind := storage.ProfileKind
	if !s.manages("CDI") || s.cache.Presence(kind) != kube.Served || settings.LeavesAlone(s.hc.HyperConverged, kind.Kind) {
		return
	}
	p = p.For(storagePart)
	profiles := kind.EmptyList()
	if err := s.cache.List(ctx, profiles); kube.IsAbsent(err) || !p.Check(err) {
		return
	}
	for i := range profiles.Items {
		profile, undecodable := decode.Resource[cdiv1.StorageProfile](&profiles.Items[i])
		completed := profile.DeepCopy()
		storage.Complete(completed)
		if len(undecodable) == 0 {
			p.Edit(ctx, apply.Edit{Before: profile, After: completed})
		}
	}
}
