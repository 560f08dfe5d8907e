package controller

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=list

const (
	pollerInterval = 100 * time.Millisecond
	pollerTimeout  = 5 * time.Second
)

// awaitPollerGone gives CDI time to see that a cron was deleted, before one of the same name is made.
// CDI removes a cron's CronJob only if it finds the cron absent. One that is left would go on
// writing the digest of the old source to the successor.
//
// The wait is bounded, because anyone can put those labels on a CronJob. It is inside the pass,
// because only this pass knows the digest that the successor inherits.
func (s *run) awaitPollerGone(ctx context.Context, cron client.Object) {
	if s.pollersLinger.Load() {
		return
	}
	ofCron := client.MatchingLabels{cdiv1.LabelDataImportCron: cron.GetName(), cdiv1.LabelDataImportCronNamespace: cron.GetNamespace()}
	err := wait.PollUntilContextTimeout(ctx, pollerInterval, pollerTimeout, true, func(ctx context.Context) (bool, error) {
		pollers, err := kube.Collect(kube.Each(ctx, s.live, kube.NewKind(batchv1.SchemeGroupVersion, "CronJob"), ofCron))
		return len(pollers) == 0, err
	})
	if err != nil {
		s.pollersLinger.Store(true)
		log.FromContext(ctx).Error(err, "CDI may have kept the CronJob of a replaced cron", "cron", client.ObjectKeyFromObject(cron))
	}
}
