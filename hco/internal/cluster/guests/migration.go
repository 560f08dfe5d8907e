package guests

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/kube"
)

// MigrationKind is that of one attempt to move a machine.
var MigrationKind = kube.NewKind(kubeVirt, "VirtualMachineInstanceMigration")

// Attempt is what is decoded of one. An instance tells nothing of an attempt whose target pod never ran.
type Attempt struct {
	Metadata struct {
		Namespace   string    `json:"namespace"`
		Created     time.Time `json:"creationTimestamp"`
		Annotations struct {
			ForUpdate *string `json:"kubevirt.io/workloadUpdateMigration"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Machine string `json:"vmiName"`
	} `json:"spec"`
	Status struct {
		Phase      machines.Phase `json:"phase"`
		Conditions conditionList  `json:"conditions"`
		State      migration      `json:"migrationState"`
	} `json:"status"`
}

// failure is "" unless the attempt has failed, or cannot begin.
func (a *Attempt) failure() string {
	switch {
	case a.Status.Phase == machines.Succeeded:
		return ""
	case a.Status.Conditions.find("migrationRejectedByResourceQuota").Status == corev1.ConditionTrue:
		return "its namespace's quota has no room for a second pod"
	case a.Status.Phase == machines.Failed:
		return cmp.Or(a.Status.State.FailureReason, "its new pod did not start")
	}
	return ""
}

// Verdicts holds each machine's latest attempt that has come to one.
type Verdicts map[types.NamespacedName]verdict

type verdict struct {
	created time.Time
	// failedUpdate is the reason, if the attempt was KubeVirt's own and has failed.
	failedUpdate string
}

// Add takes in an attempt. One that is still under way changes nothing, since KubeVirt tries again for ever.
func (all Verdicts) Add(a *Attempt) {
	key, v := types.NamespacedName{Namespace: a.Metadata.Namespace, Name: a.Spec.Machine}, verdict{created: a.Metadata.Created}
	if a.Metadata.Annotations.ForUpdate != nil {
		v.failedUpdate = a.failure()
	}
	if (v.failedUpdate != "" || a.Status.Phase == machines.Succeeded) && !v.created.Before(all[key].created) {
		all[key] = v
	}
}

// FailedUpdates returns the machines that KubeVirt has failed to move onto its launcher, with the reasons.
func (all Verdicts) FailedUpdates() map[types.NamespacedName]string {
	failed := map[types.NamespacedName]string{}
	for key, v := range all {
		if v.failedUpdate != "" {
			failed[key] = v.failedUpdate
		}
	}
	return failed
}
