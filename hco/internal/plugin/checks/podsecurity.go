package checks

import "cmp"

const enforceLabel = "pod-security.kubernetes.io/enforce"

// checkPodSecurity looks at KubeVirt's namespace alone. The pods of Keelson and CDI meet the strictest level.
func checkPodSecurity(seen Observation) []Result {
	if !seen.expectsKubeVirt() {
		return nil
	}
	if err := cmp.Or(seen.virtOperator.err, seen.kubeVirtNamespace.err); err != nil {
		return []Result{unread("KubeVirt's namespace", err)}
	}
	name, namespace := seen.kubeVirtHome(), seen.kubeVirtNamespace.value
	if seen.virtOperator.value.Namespace == "" || namespace == nil {
		return []Result{result(Passed, "KubeVirt's manifest will allow privileged pods in the namespace %s; exempt it from any other policy engine", name)}
	}
	const allow = "kubectl label --overwrite namespace %s " + enforceLabel + "=privileged"
	switch level := namespace.Labels[enforceLabel]; level {
	case "privileged":
		return []Result{result(Passed, "the namespace %s allows KubeVirt's privileged pods", name)}
	case "":
		return []Result{result(Unknown, "the namespace %s has the cluster's default level, which cannot be read; KubeVirt needs privileged", name).withFix(allow, name)}
	default:
		return []Result{result(Failed, "the namespace %s enforces the level %s, which refuses virt-handler's pods", name, level).withFix(allow, name)}
	}
}
