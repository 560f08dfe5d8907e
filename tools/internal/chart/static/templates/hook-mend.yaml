{{- /*
The apply hook runs only once hco-operator is ready, so this one gives a failing stack its new spec beforehand.
It brings its own values and permissions, since the release's are still the old ones, or do not exist.
*/ -}}
{{- if and (not .Values.gitops) (include "keelson.hasHyperConverged" .) }}
{{- $name := "keelson-hook-mend" }}
{{- $events := "pre-upgrade,pre-rollback" }}
{{- $metadata := include "keelson.hookMetadata" (list . $name) | fromYaml }}
{{- $_ := set $metadata "annotations" (dict "helm.sh/hook" $events "helm.sh/hook-weight" "-1"
  "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded") }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ toJson $metadata }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ toJson $metadata }}
rules:
- apiGroups: [hco.kubevirt.io]
  resources: [hyperconvergeds]
  resourceNames: [kubevirt-hyperconverged]
  verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{ toJson $metadata }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $name }}
subjects:
- kind: ServiceAccount
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ toJson $metadata }}
data:
  hyperconverged.json: {{ include "keelson.hyperconverged" . | toJson }}
---
{{ include "keelson.hook" (dict "root" . "name" $name "account" $name "values" true "events" $events "args" (list "mend")) }}
{{- end }}
