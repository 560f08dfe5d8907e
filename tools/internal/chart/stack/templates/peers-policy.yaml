{{- /*
Argo CD lets a chart read no object, and 'helm rollback' renders nothing. So the API server refuses each object of a
release that the peer cannot move to. It goes by the peer's resource: without one, any release may be installed, and
an upgrade whose operator has never started may be taken back.

The policy fails open, since the resource's CRD comes with the very objects that it judges.
*/ -}}
{{- range $name, $peer := include "keelson.peers" . | fromYaml }}
{{- $metadata := dict "name" (printf "keelson-%s-version" $name) "annotations" (dict "argocd.argoproj.io/sync-wave" "-1") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{ toJson $metadata }}
spec:
  failurePolicy: Ignore
  paramKind: {{ pick $peer "apiVersion" "kind" | toJson }}
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchLabels:
        keelson.dev/peer: {{ $name }}
    resourceRules:
    - apiGroups: ["*"]
      apiVersions: ["*"]
      resources: ["*"]
      scope: "*"
      operations: [CREATE, UPDATE]
  variables:
  # The new object's and the old one's. An upgrade by hand leaves the annotation behind, so the operator goes by its variable.
  - name: releases
    expression: >-
      [object, oldObject].map(o, o == null ? '' : (
        (o.kind == 'Deployment' ? o.spec.template.spec.containers[0].?env.orValue([]) : [])
          .filter(e, e.name == '{{ $peer.versionEnv }}').map(e, string(e.value)) +
        [string(o.metadata.?annotations[?'keelson.dev/peer-version'].orValue(''))])[0])
  - name: wanted
    expression: variables.releases[0]
  - name: observed
    expression: string(params.?status.?{{ $peer.versionFields.observed }}.orValue(''))
  - name: target
    expression: string(params.?status.?{{ $peer.versionFields.target }}.orValue(variables.observed))
  # Those three as numbers: v1.8.4 is 1008004, and what is no version is 0.
  - name: ranks
    expression: >-
      [variables.wanted, variables.observed, variables.target].map(v, v.find('[0-9]+[.][0-9]+[.][0-9]+').split('.'))
        .map(n, size(n) == 3 ? int(n[0]) * 1000000 + int(n[1]) * 1000 + int(n[2]) : 0)
  - name: moves
    expression: variables.wanted != variables.releases[1] && variables.ranks[0] > 0
  validations:
  - expression: "!variables.moves || variables.ranks[0] >= variables.ranks[2]"
    messageExpression: >-
      '{{ $peer.kind }} is at ' + variables.target + ', and cannot go back to ' + variables.wanted +
      ': set peers.{{ $name }}.version to that or a later one, or set peers.{{ $name }}.enabled=false'
  {{- if $peer.oneMinorAtATime }}
  - expression: >-
      !variables.moves || variables.ranks[0] / 1000000 != variables.ranks[1] / 1000000 ||
      variables.ranks[0] / 1000 <= variables.ranks[1] / 1000 + 1
    messageExpression: >-
      '{{ $peer.kind }} is at ' + variables.observed + ', and upgrades one minor version at a time: set peers.{{ $name }}.version to the one before ' +
      variables.wanted + ' first'
  {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{ toJson $metadata }}
spec:
  policyName: {{ $metadata.name }}
  validationActions: [Deny]
  paramRef:
    {{- if $peer.namespaced }}
    namespace: {{ $peer.namespace }}
    {{- end }}
    selector: {}
    parameterNotFoundAction: Allow
{{- end }}
