package cache

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/kube"
)

// Presence returns what was last observed of an optional kind. A controller that calls it must watch [Cache.Kinds].
//
// It may lag, so a deletion needs [Cache.ConfirmPresence].
func (c *Cache) Presence(kind kube.Kind) kube.Presence { return c.kinds.stateOf(kind).presence }

// IsServed reports whether an optional kind answers, as it still does while its CRD is being deleted.
func (c *Cache) IsServed(kind kube.Kind) bool { return c.kinds.stateOf(kind).servedBy != "" }

// ConfirmPresence asks the API server for the definition of an optional kind.
func (c *Cache) ConfirmPresence(ctx context.Context, kind kube.Kind) (kube.Presence, error) {
	return kube.PresenceOf(ctx, c.Live(), kind, c.IsServed(kind))
}

// Follow begins to observe optional kinds, for a caller that needs no news of them.
func (c *Cache) Follow(kinds ...kube.Kind) {
	for _, kind := range kinds {
		c.kinds.follow(kind)
	}
}

// Kinds follows optional kinds, and calls the handler when one comes or goes. The controller does not start
// until each has been observed, so a restart never mistakes a kind for absent.
func (c *Cache) Kinds(handle Handler, kinds ...kube.Kind) source.SyncingSource {
	return kindsSource{kinds: c.kinds, followed: kinds, handle: handle}
}

type kindsSource struct {
	kinds    *kinds
	followed []kube.Kind
	handle   Handler
}

func (s kindsSource) Start(ctx context.Context, queue Queue) error {
	var errs []error
	for _, kind := range s.followed {
		errs = append(errs, s.kinds.follow(kind).changed.Source(s.handle).Start(ctx, queue))
	}
	return errors.Join(errs...)
}

func (s kindsSource) WaitForSync(ctx context.Context) error {
	for _, kind := range s.followed {
		select {
		case <-s.kinds.follow(kind).observed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (kindsSource) String() string { return "optional kinds" }
