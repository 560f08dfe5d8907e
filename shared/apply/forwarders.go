package apply

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// Stale is the former name of Conflict.
const Stale = Conflict

// IsAbsent forwards to [kube.IsAbsent].
func IsAbsent(err error) bool { return kube.IsAbsent(err) }

// Name forwards to [kube.Name].
func Name(kind string, obj metav1.Object) string { return kube.Name(kind, obj) }

// InTheWay forwards to [finding.Foreign].
func InTheWay(name string) string { return finding.Foreign(name).Message }

// ContestCondition forwards to [finding.List.ContestCondition].
func ContestCondition(contests []string) api.Condition {
	var findings finding.List
	for _, contest := range contests {
		findings = append(findings, finding.Finding{Reason: finding.Contested, Message: contest})
	}
	return findings.ContestCondition()
}
