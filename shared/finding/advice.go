package finding

import (
	"cmp"
	"regexp"

	"keelson.dev/shared/ownership"
)

// Foreign returns the finding for someone else's object that has a wanted name. It never advises removal:
// the object may hold data, or take it along, as a KubeVirt does every virtual machine.
func Foreign(object string) Finding {
	f := New(InTheWay, "%s was made by someone else and is left alone: to hand it over, annotate it %s=true",
		object, ownership.AdoptAnnotation)
	f.Object = object
	return f
}

// refusals map the API server's words to a next step, where $1 is the group. No status code tells them apart.
var refusals = []struct {
	words *regexp.Regexp
	next  string
}{
	{regexp.MustCompile(`failed calling webhook "([^"]+)"`), "mend the server or certificate of webhook $1, or delete its configuration if its product is uninstalled; it is then tried again"},
	{regexp.MustCompile(`admission webhook "([^"]+)" denied`), "change what webhook $1 objects to, or exempt Keelson from it"},
	{regexp.MustCompile(`ValidatingAdmissionPolicy '([^']+)'`), "take back the edit that policy $1 objects to, or lift the policy"},
	{regexp.MustCompile(`forbidden: User "([^"]+)" cannot`), "give $1 its permissions back, by applying Keelson's manifests again"},
}

var nextByReason = map[Reason]string{
	InTheWay:    "if Keelson may own that object from now on, annotate it as the cause says",
	Contested:   "stop the other writer, which the cause, the audit log or the mutating webhooks name; Keelson then repairs the object",
	KeptDeleted: "find in the audit log who deletes it, and stop that; Keelson then makes it again",
	Removing:    "start whatever serves the finalizers that hold it",
	InvalidSpec: "correct the field that the cause names",
}

// Advice returns the finding's next step, or else the usual one for its cause.
func (f Finding) Advice() string {
	return cmp.Or(f.KnownAdvice(), "wait, or mend what the cause names: Keelson keeps trying by itself")
}

// KnownAdvice is Advice, but is "" if there is nothing particular to say.
func (f Finding) KnownAdvice() string {
	if f.Next != "" {
		return f.Next
	}
	for _, refusal := range refusals {
		if match := refusal.words.FindStringSubmatchIndex(f.Message); match != nil {
			return string(refusal.words.ExpandString(nil, refusal.next, f.Message, match))
		}
	}
	return nextByReason[f.Reason]
}
