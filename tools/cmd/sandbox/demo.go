package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/tools/sandbox"
)

// demo takes the stack through its life.
func demo(ctx context.Context, s *stack) error {
	for _, step := range []func(context.Context) error{s.install, s.explain, s.tamper, s.uninstall} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	s.out.printf("\nInstalled, repaired and removed. To explore it yourself: make run\n")
	return nil
}

func (s *stack) explain(ctx context.Context) error {
	s.out.heading("kubectl hco status")
	status := exec.CommandContext(ctx, filepath.Join(s.opts.Root, "bin", "kubectl-hco"), "status", "--kubeconfig", s.sandbox.Kubeconfig)
	status.Stdout, status.Stderr = os.Stdout, os.Stderr
	err := s.await(ctx, "the golden images to report", func(hco *hcov1.HyperConverged) (bool, error) {
		return !slices.ContainsFunc(hco.Status.DataImportCronTemplates, func(image hcov1.DataImportCronTemplateStatus) bool {
			c := meta.FindStatusCondition(image.Status.Conditions, hcov1.ConditionUpToDate)
			return c == nil || c.Reason != "NoDigest" // As far as they get, since the stub asks no registry.
		}), nil
	})
	if err != nil {
		return err
	}
	return status.Run()
}

func (s *stack) tamper(ctx context.Context) error {
	const edit = `{"spec":{"templateValidator":{"replicas":9}}}`

	s.out.heading("Tamper with the SSP resource")
	ssp := &sspv1.SSP{ObjectMeta: objectMeta(hcov1.SSPName)}
	key := client.ObjectKeyFromObject(ssp)
	if err := s.client.Get(ctx, key, ssp); err != nil {
		return err
	}
	original := ssp.Spec.DeepCopy()
	if err := s.client.Patch(ctx, ssp, client.RawPatch(types.MergePatchType, []byte(edit))); err != nil {
		return err
	}
	s.out.event("generation %d: edited by hand with %s", ssp.Generation, edit)

	err := s.await(ctx, "the repair", func(*hcov1.HyperConverged) (bool, error) {
		err := s.client.Get(ctx, key, ssp)
		return equality.Semantic.DeepEqual(&ssp.Spec, original), err
	})
	if err != nil {
		return err
	}
	s.out.event("generation %d: HCO has put the spec back", ssp.Generation)

	err = s.await(ctx, "SSP to take up the repair", func(*hcov1.HyperConverged) (bool, error) {
		err := s.client.Get(ctx, key, ssp)
		return ssp.Status.ObservedGeneration == ssp.Generation, err
	})
	if err != nil {
		return err
	}
	return s.awaitAvailable(ctx)
}

func (s *stack) uninstall(ctx context.Context) error {
	s.out.heading("Delete the HyperConverged")
	if err := s.client.Delete(ctx, &hcov1.HyperConverged{ObjectMeta: objectMeta(hcov1.Name)}); err != nil {
		return err
	}
	err := s.await(ctx, "the HyperConverged to go", func(hco *hcov1.HyperConverged) (bool, error) {
		return hco == nil, nil
	})
	if err != nil {
		return err
	}
	s.out.event("the HyperConverged is gone")

	var leftovers []sandbox.Leftover
	err = s.await(ctx, "everything else to go", func(*hcov1.HyperConverged) (_ bool, err error) {
		leftovers, err = sandbox.Leftovers(ctx, s.sandbox.Config)
		return len(leftovers) == 0, err
	})
	if err != nil {
		return fmt.Errorf("%w; left over: %v", err, leftovers)
	}
	s.out.event("nothing of ours is left, in any kind (the namespace %s stays: users keep volumes there)",
		sspv1.GoldenImagesNamespace)
	return nil
}
