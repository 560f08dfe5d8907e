package diagnosis

import (
	"regexp"
	"strings"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

// remedies map a cause to its next step. The first that matches wins, and $1 is its group.
var remedies = []struct {
	cause *regexp.Regexp
	next  string
}{
	{regexp.MustCompile(`workloads exist|uninstall waits for`),
		"delete those workloads, or let them be destroyed: kubectl hco uninstall --remove-workloads"},
	{regexp.MustCompile(`failed calling webhook "([^"]+)"`),
		"mend the server or certificate of webhook $1, or delete its configuration; it is then tried again"},
	{regexp.MustCompile(`admission webhook "([^"]+)" denied`), "change what webhook $1 objects to, or exempt Keelson from it"},
	{regexp.MustCompile(`ValidatingAdmissionPolicy '([^']+)'`), "take back the edit that policy $1 objects to, or lift the policy"},
	{regexp.MustCompile(`field manager (.+?) keeps changing`), "stop $1 from writing that field; Keelson then repairs it"},
	{regexp.MustCompile(`keeps changing`), "find the other writer in the audit log, or among the mutating webhooks, and stop it"},
	{regexp.MustCompile(`finalizers:? ([\w./-]+(?:, [\w./-]+)*)`),
		"start whatever serves $1; to end an uninstall without it: kubectl -n NAMESPACE annotate hco " +
			hcov1.Name + " " + hcov1.AnnotationOnDeletionTimeout + "=" + hcov1.OnDeletionTimeoutOrphan},
	{regexp.MustCompile(`in the namespace (\S+), but virt-operator serves only`),
		"if it has deployed nothing: kubectl -n $1 delete kubevirt " + hcov1.KubeVirtName},
	{regexp.MustCompile(`virt-operator in several namespaces`), "remove all but one virt-operator, or name its namespace as the cause says"},
	{regexp.MustCompile(`no Deployment has the label kubevirt.io=virt-operator`), installKubeVirt},
	{regexp.MustCompile(`the CRD (\S+) is missing`), "install the operator that provides $1"},
	{regexp.MustCompile(`does not serve these CRDs`), "get CDI to run: SSP deploys by itself once those CRDs are there"},
	{regexp.MustCompile(`made by someone else`), "remove that object, or annotate it as the cause says"},
	{regexp.MustCompile(`(spec\.[\w.\[\]]+|metadata\.annotations\[\S+\]): `), "correct $1 in the HyperConverged"},
	{regexp.MustCompile(`Deployment "?([\w-]+)/([\w-]+)`), "see why with: kubectl -n $1 describe deployment/$2"},
	{regexp.MustCompile(`is at version \S+, not yet (\S+)`), "wait for its operator to reach $1, or upgrade that"},
	{regexp.MustCompile(`^\w+ is degraded`), "mend what it reports; its operator's log says more"},
	{regexp.MustCompile(`\(for more than \w+\)`), "waiting has not helped: look at its pods, and at its operator's log"},
	{regexp.MustCompile(`has no conditions|has not reported`), "wait a moment; if it lasts, its operator is not working"},
}

func advise(cause, namespace string) string {
	for _, remedy := range remedies {
		if match := remedy.cause.FindStringSubmatchIndex(cause); match != nil {
			return string(remedy.cause.ExpandString(nil, strings.ReplaceAll(remedy.next, "NAMESPACE", namespace), cause, match))
		}
	}
	return "wait, or mend what the cause names: Keelson keeps trying by itself"
}
