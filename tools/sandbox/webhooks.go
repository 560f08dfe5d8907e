package sandbox

import (
	"context"
	"fmt"
	"net"
	"path/filepath"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// webhookPort stands in for an operator's Service. One replica at a time serves on it.
type webhookPort struct {
	port   string
	holder *Process
}

func (w *webhookPort) isFree() bool { return w != nil && (w.holder == nil || w.holder.Exited()) }

func (s *Sandbox) reserveWebhookPorts() (err error) {
	if s.opts.NoWebhooks {
		return nil
	}
	addresses := s.plane.webhookAddresses
	for _, op := range s.opts.Install {
		if addresses[op] == "" {
			if addresses[op], err = s.plane.ports.reserve(); err != nil {
				return err
			}
		}
		_, port, _ := net.SplitHostPort(addresses[op])
		s.webhooks[op] = &webhookPort{port: port}
	}
	return nil
}

// registerWebhooks applies the shipped configurations, with a loopback address in place of each Service.
func (s *Sandbox) registerWebhooks(ctx context.Context) error {
	if s.opts.NoWebhooks {
		return nil
	}
	for _, op := range s.opts.Install {
		objects, err := readManifests(filepath.Join(s.opts.Root, string(op), "config", "webhook"))
		if err != nil {
			return fmt.Errorf("install %s: %w", op, err)
		}
		for _, obj := range objects {
			redirect(obj, s.plane.webhookAddresses[op])
		}
		if err := apply(ctx, s.client, objects); err != nil {
			return err
		}
	}
	return nil
}

func redirect(configuration *unstructured.Unstructured, address string) {
	hooks, _ := configuration.Object["webhooks"].([]any)
	for _, item := range hooks {
		hook, _ := item.(map[string]any)
		path, _, _ := unstructured.NestedString(hook, "clientConfig", "service", "path")
		hook["clientConfig"] = map[string]any{"url": "https://" + address + path}
	}
}

// freeWebhookPort returns "0", which turns webhooks off, if there is none.
func (s *Sandbox) freeWebhookPort(op Operator) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.webhooks[op]; w.isFree() {
		return w.port
	}
	return "0"
}

func (s *Sandbox) holdWebhookPort(op Operator, p *Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.webhooks[op]; w.isFree() {
		w.holder = p
	}
}
