package admission

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
)

// SecretName names the Secret in which an operator stores the certificate that it has issued.
func SecretName(operator string) string { return operator + "-self-issued" }

// controller gives each port a certificate, and has the API server trust it.
// It runs in every replica, since every replica serves. Only the leader writes.
type controller struct {
	env        manager.Environment
	server     *Server
	writer     *pass.Writer
	conversion Conversion
	secret     client.ObjectKey
}

func addCertificateController(env manager.Environment, server *Server, conversion Conversion) error {
	writer, err := env.NewWriter(pass.Options{Name: "certificate", Owner: ownership.Owner{FieldManager: env.Name}})
	if err != nil {
		return err
	}
	secret := client.ObjectKey{Namespace: env.Namespace, Name: SecretName(env.Name)}
	c := &controller{env: env, server: server, writer: writer, conversion: conversion, secret: secret}

	scopes := []cache.Scope{{Kind: kube.Secret, Namespace: secret.Namespace, Name: secret.Name, Keep: cache.Whole}}
	if env.Webhooks.Port != 0 {
		scopes = append(scopes, cache.Scope{Kind: registrationKind, Name: env.Name, Keep: cache.Whole})
	}
	if conversion.Port != 0 {
		scopes = append(scopes, conversion.CRD.Scope)
	}
	request := reconcile.Request{NamespacedName: secret}
	local := source.Func(func(ctx context.Context, queue cache.Queue) error {
		go c.watchLocally(ctx, func() { queue.Add(request) })
		return nil
	})
	sources := []source.Source{env.Cache.Sources(scopes, cache.Enqueue(request)), local}
	return env.Add(manager.Controller{Name: "certificate", Reconciler: c, Sources: sources, EveryReplica: true})
}

// run is what one pass has observed.
type run struct {
	*controller
	// registered is empty if there is no registration, as under OLM.
	registered *registration
	// crd is nil while there is nothing to convert.
	crd *apiextensionsv1.CustomResourceDefinition
	// provided is nil unless OLM or the user has supplied a certificate.
	provided certs.Data
	// selfIssued returns the operator's own certificate, or nil until one is stored. None is issued unless it is called.
	selfIssued func() (certs.Data, error)
}

func (c *controller) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	p := c.writer.Begin(req)
	p.Do(ctx, func() { c.reconcilePorts(ctx, p) })
	c.server.setTrouble(p.Findings().Without(finding.Conflict).Join().Message)
	return p.Result()
}

// reconcilePorts treats each port by itself, so that trouble with the one that fails open cannot stop the other.
func (c *controller) reconcilePorts(ctx context.Context, p *pass.Pass) {
	registered, registrationErr := c.readRegistration(ctx)
	crd, crdErr := c.readCRD(ctx)
	provided, providedErr := readProvided(c.env.Webhooks.CertDir)
	r := &run{controller: c, registered: registered, crd: crd, provided: provided}
	r.selfIssued = sync.OnceValues(func() (certs.Data, error) { return r.issue(ctx, p) })

	canValidate := p.Check(errors.Join(registrationErr, providedErr))
	if canValidate && c.env.Webhooks.Port != 0 {
		p.Check(r.reconcileValidation(ctx, p))
	}
	p.Check(crdErr)
	if crd != nil {
		p.Check(r.reconcileConversion(ctx, p))
	}
}

// issue renews the certificate in the Secret if that is due, and returns what is stored there. One certificate serves both ports.
func (r *run) issue(ctx context.Context, p *pass.Pass) (certs.Data, error) {
	stored := &corev1.Secret{}
	if _, err := kube.Get(ctx, r.env.Cache, kube.Secret, r.secret, stored); err != nil {
		return nil, err
	}
	if !r.isLeader() {
		return stored.Data, nil
	}

	hosts := hostsOf(r.hooks())
	if r.crd != nil && !slices.Contains(hosts, r.conversionHost()) {
		hosts = append(hosts, r.conversionHost())
	}
	data, due, err := certs.Policy{Hosts: hosts, Lifetime: r.env.Webhooks.CertLifetime}.Rotate(stored.Data, time.Now())
	if err != nil {
		return nil, err
	}
	p.After(max(time.Until(due), time.Millisecond))
	wanted := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: r.secret.Namespace, Name: r.secret.Name}, Data: data}
	if !update(ctx, p, stored, wanted) {
		return nil, nil
	}
	return data, nil
}

// update applies what was derived from stored, and reports whether the API server now holds it.
func update(ctx context.Context, p *pass.Pass, stored, wanted client.Object) bool {
	_, done := p.Apply(ctx, apply.Intent{Object: wanted, NotOwned: true, IfVersion: new(stored.GetResourceVersion())})
	return done
}

// mayRegister reports whether this replica may point the API server at itself, in place of the operator in the given namespace.
// There is one registration and one CRD for the whole cluster, so two installs would take them from each other for ever.
func (c *controller) mayRegister(ctx context.Context, p *pass.Pass, incumbent string) bool {
	if !c.isLeader() {
		return false
	}
	if incumbent == "" || incumbent == c.env.Namespace {
		return true
	}
	lease := &coordinationv1.Lease{}
	found, err := kube.Get(ctx, c.env.Cache.Live(), kube.Lease, client.ObjectKey{Namespace: incumbent, Name: c.env.Name}, lease)
	if !found || !kube.LeaseIsHeld(lease, time.Now()) {
		return p.Check(err)
	}
	p.Report(finding.New(finding.InTheWay, "the webhooks are served by the %s in the namespace %s", c.env.Name, incumbent))
	p.After(p.Timings().Recheck)
	return false
}

func (c *controller) isLeader() bool {
	select {
	case <-c.env.Manager.Elected():
		return true
	default:
		return false
	}
}

// watchLocally calls wake for what no watch announces: the election, and a change in the folder of a provided certificate.
func (c *controller) watchLocally(ctx context.Context, wake func()) {
	elected, ticks := c.env.Manager.Elected(), time.Tick(c.env.Timings.CertificatePoll)
	seen, _ := readProvided(c.env.Webhooks.CertDir) // A pass reports the error.
	wake()
	for {
		select {
		case <-ctx.Done():
			return
		case <-elected:
			elected = nil
			wake()
		case <-ticks:
			current, _ := readProvided(c.env.Webhooks.CertDir)
			if !maps.EqualFunc(seen, current, bytes.Equal) {
				seen = current
				wake()
			}
		}
	}
}
