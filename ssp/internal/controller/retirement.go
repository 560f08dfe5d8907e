package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/golden"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;patch;delete
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources,verbs=get;patch;delete
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots,verbs=get;patch;delete

// tendImports secures, keeps, retires or deletes each of the observed imports.
func (s *run) tendImports(ctx context.Context, p *pass.Pass, reader client.Reader, observed operand.Observed) {
	imports := golden.ImportsIn(observed).Sorted()
	p.Each(ctx, len(imports), func(i int, p *pass.Pass) { s.tendImport(ctx, p, reader, imports[i], observed) })
}

func (s *run) tendImport(ctx context.Context, p *pass.Pass, reader client.Reader, imported golden.Import, observed operand.Observed) {
	hasCron := observed.Exists(imported.Cron())
	if !hasCron {
		someones, err := kube.GetMetadata(ctx, reader, operand.DataImportCron.Kind, imported.Cron().Key())
		if !p.Check(err) {
			return
		}
		hasCron = someones != nil
	}

	fate := imported.Fate(s.input, observed, hasCron)
	if !editAll(ctx, p, fate.Edits) || fate.Deadline.IsZero() {
		return
	}
	if fate.Retires {
		s.announce(p, imported, "RetiringImage", "is no longer wanted, and is deleted after "+fate.Deadline.UTC().Format(time.RFC3339))
	}
	p.After(fate.Deadline.Sub(s.input.Now))
	isDue := func(i golden.Import) bool { return i.IsDue(s.input, observed) }
	if !isDue(imported) {
		return
	}
	user, err := s.findUser(imported)
	switch {
	case !p.Check(err):
	case user == "":
		s.deleteImport(ctx, p, imported, isDue)
	case editAll(ctx, p, imported.Postpone(s.input)):
		s.announce(p, imported, "ImageInUse", "stays for another grace period, since "+user+" leads to it")
	}
}

// findUser names a user's DataSource that leads to the import, or returns "".
func (s *run) findUser(imported golden.Import) (string, error) {
	dataSources, err := s.allDataSources()
	if i := slices.IndexFunc(dataSources, imported.ServesAUser); i >= 0 {
		return operand.DataSource.RefTo(dataSources[i]).String(), nil
	}
	return "", err
}

func (s *run) listDataSources(ctx context.Context) (all []*cdiv1.DataSource, _ error) {
	for stored, err := range kube.EachWhole(ctx, s.live, operand.DataSource.Kind) {
		if err != nil {
			return nil, err
		}
		dataSource, _ := decode.Resource[cdiv1.DataSource](stored)
		all = append(all, dataSource)
	}
	return all, nil
}

// deleteDisposableImports is the last step of an uninstall, and reports whether it is done.
// It does not wait for a claim, which someone may still be cloning.
func (s *run) deleteDisposableImports(ctx context.Context, p *pass.Pass) bool {
	observed := operand.Observed{}
	for _, listing := range golden.ListImports(s.input) {
		if !p.Check(s.observeListed(ctx, s.live, listing, observed)) {
			return false
		}
	}
	imports, mayGo := golden.ImportsIn(observed).Sorted(), golden.GoesInUninstall(s.input)
	done := make([]bool, len(imports))
	p.Each(ctx, len(imports), func(i int, p *pass.Pass) { done[i] = s.deleteImport(ctx, p, imports[i], mayGo) })
	return !slices.Contains(done, false)
}

// deleteImport is the only code that deletes an import. mayGo must hold for what the API server has now, and so must
// the SSP resource. It reports whether nothing is left to do.
func (s *run) deleteImport(ctx context.Context, p *pass.Pass, remembered golden.Import, mayGo func(golden.Import) bool) bool {
	if !mayGo(remembered) {
		return true
	}
	doomed, err := s.readDoomed(ctx, remembered, mayGo)
	if len(doomed) == 0 {
		return p.Check(err)
	}
	if !p.Check(s.confirmGrounds()) {
		return false
	}
	for _, obj := range doomed {
		if !p.Delete(ctx, obj, kube.Unchanged(obj)) {
			return false
		}
	}
	s.announce(p, remembered, "DeletingImage", "is deleted")
	return true
}

// readDoomed asks the API server for all that goes with an import. That is nothing if it must stay.
func (s *run) readDoomed(ctx context.Context, remembered golden.Import, mayGo func(golden.Import) bool) (doomed []client.Object, _ error) {
	volumes := operand.Observed{}
	for _, kind := range golden.VolumeKinds {
		volume, err := s.readMetadata(ctx, kind.Ref(remembered.Namespace, remembered.Name))
		if err != nil {
			return nil, err
		}
		if volume != nil {
			volumes.Add(kind, volume)
		}
	}
	live, exists := golden.ImportNamed(remembered.NamespacedName, volumes)
	if !exists || !mayGo(live) {
		return nil, nil
	}

	dataSource := &cdiv1.DataSource{}
	hasDataSource, dataSourceErr := kube.Get(ctx, s.live, operand.DataSource.Kind, live.DataSource().Key(), dataSource)
	cron, cronErr := s.readMetadata(ctx, live.Cron())
	if err := errors.Join(dataSourceErr, cronErr); err != nil || cron != nil {
		return nil, err
	}
	if hasDataSource && live.TakesAlong(dataSource) { // It is first, since only the import leads to it.
		doomed = append(doomed, dataSource)
	}
	for _, volume := range live.Volumes {
		doomed = append(doomed, volume)
	}
	return doomed, nil
}

func (s *run) announce(p *pass.Pass, imported golden.Import, reason, what string) {
	volume := imported.Volumes[len(imported.Volumes)-1]
	p.Event(s.primary.Stored, volume, corev1.EventTypeNormal, reason,
		fmt.Sprintf("The %s %s of the golden image %s %s", volume.Kind, volume.Name, imported.DataSource().Key(), what))
}
