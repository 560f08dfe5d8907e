package sandbox

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Entry is one request to the API server.
type Entry struct {
	// Time is when the request arrived.
	Time time.Time

	User string
	// Operator is empty if someone else asked.
	Operator Operator
	// Replica is the name of the operator's process, or of its pod.
	Replica string

	Verb        string
	Group       string
	Resource    string
	Subresource string
	Namespace   string
	Name        string
	URI         string

	// Code is the HTTP status of the answer, and Message the error if there was one.
	Code    int
	Message string
	// Denied tells that the user lacked an RBAC permission, as opposed to other causes of a 403.
	Denied bool
}

// IsWrite tells whether the request tried to change something, even if it failed, changed
// nothing or was a dry run. Leases do not count, nor do reviews, which are only questions.
func (e Entry) IsWrite() bool {
	switch e.Group {
	case coordinationv1.GroupName, authenticationv1.GroupName, authorizationv1.GroupName:
		return false
	}
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, e.Verb)
}

func (e Entry) String() string {
	target := e.URI
	if e.Resource != "" {
		target = strings.TrimSpace(path.Join(e.Resource, e.Subresource) + " " + path.Join(e.Namespace, e.Name))
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s: %d %s",
		e.Time.Format("15:04:05.000"), cmp.Or(e.Replica, e.User), e.Verb, target, e.Code, e.Message))
}

// auditEvent is the part of audit.k8s.io/v1 Event that we read. The full type would make
// k8s.io/apiserver a dependency.
type auditEvent struct {
	Stage      string                    `json:"stage"`
	Received   time.Time                 `json:"requestReceivedTimestamp"`
	User       authenticationv1.UserInfo `json:"user"`
	Verb       string                    `json:"verb"`
	RequestURI string                    `json:"requestURI"`
	ObjectRef  struct {
		APIGroup    string `json:"apiGroup"`
		Resource    string `json:"resource"`
		Subresource string `json:"subresource"`
		Namespace   string `json:"namespace"`
		Name        string `json:"name"`
	} `json:"objectRef"`
	ResponseStatus metav1.Status     `json:"responseStatus"`
	Annotations    map[string]string `json:"annotations"`
}

// lateDenial matches the refusals for want of a permission that come after authorization:
// granting what one does not hold, and setting an owner without the right to.
var lateDenial = regexp.MustCompile(`attempting to grant RBAC permissions|cannot set (blockOwnerDeletion|an ownerRef)`)

// endsWatch tells whether this is the second event of a watch, which is also logged as it begins.
func (ev *auditEvent) endsWatch() bool {
	return ev.Verb == "watch" && ev.Stage != "ResponseStarted"
}

// entry converts the event, given the replicas' names by credential ID.
func (ev *auditEvent) entry(replicas map[string]string) Entry {
	e := Entry{
		Time:        ev.Received,
		User:        ev.User.Username,
		Verb:        ev.Verb,
		Group:       ev.ObjectRef.APIGroup,
		Resource:    ev.ObjectRef.Resource,
		Subresource: ev.ObjectRef.Subresource,
		Namespace:   ev.ObjectRef.Namespace,
		Name:        ev.ObjectRef.Name,
		URI:         ev.RequestURI,
		Code:        int(ev.ResponseStatus.Code),
		Message:     ev.ResponseStatus.Message,
	}
	e.Denied = e.Code == http.StatusForbidden &&
		(ev.Annotations["authorization.k8s.io/decision"] == "forbid" || lateDenial.MatchString(e.Message))
	for _, op := range Operators() {
		if e.User == op.user() {
			e.Operator = op
		}
	}
	if ids := ev.User.Extra["authentication.kubernetes.io/credential-id"]; len(ids) > 0 {
		e.Replica = replicas[ids[0]]
	}
	if pods := ev.User.Extra["authentication.kubernetes.io/pod-name"]; len(pods) > 0 {
		e.Replica = pods[0]
	}
	return e
}

// credentialID returns what the audit log calls a ServiceAccount token.
func credentialID(token string) (string, error) {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return "", errors.New("the token is not a JWT")
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil {
		return "", err
	}
	var claims struct {
		ID string `json:"jti"`
	}
	if err := json.Unmarshal(payload, &claims); err != nil {
		return "", err
	}
	return "JTI=" + claims.ID, nil
}
