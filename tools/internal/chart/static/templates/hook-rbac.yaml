{{- if not .Values.gitops }}
{{- $operators := include "keelson.operators" . | fromJsonArray }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "keelson.hookMetadata" (list . "keelson-hook") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "keelson.hookMetadata" (list . "keelson-hook") | nindent 2 }}
rules:
- apiGroups: [hco.kubevirt.io]
  resources: [hyperconvergeds]
  resourceNames: [kubevirt-hyperconverged]
  verbs: [get, watch, create, patch, delete]
- apiGroups: [apps]
  resources: [deployments]
  resourceNames: {{ toJson $operators }}
  verbs: [get, watch, delete]
- apiGroups: [batch]
  resources: [jobs]
  resourceNames: [keelson-hook, keelson-hook-mend]
  verbs: [delete]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: {{ toJson $operators }}
  verbs: [delete]
- apiGroups: [""]
  resources: [secrets]
  resourceNames:
  {{- range $operators }}
  - {{ . }}-self-issued
  {{- end }}
  verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "keelson.hookMetadata" (list . "keelson-hook") | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: keelson-hook
subjects:
- kind: ServiceAccount
  name: keelson-hook
  namespace: {{ quote .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: keelson-hook
  labels:
    app.kubernetes.io/name: keelson-hook
rules:
- apiGroups: [kubevirt.io]
  resources: [virtualmachines, virtualmachineinstances, virtualmachineinstancereplicasets]
  verbs: [list]
- apiGroups: [cdi.kubevirt.io]
  resources: [datavolumes, dataimportcrons, datasources]
  verbs: [list]
- apiGroups: [snapshot.kubevirt.io]
  resources: [virtualmachinesnapshots]
  verbs: [list]
- apiGroups: [pool.kubevirt.io]
  resources: [virtualmachinepools]
  verbs: [list]
- apiGroups: [instancetype.kubevirt.io]
  resources: [virtualmachineinstancetypes, virtualmachineclusterinstancetypes, virtualmachinepreferences, virtualmachineclusterpreferences]
  verbs: [list]
- apiGroups: [aaq.kubevirt.io]
  resources: [applicationawareresourcequotas, applicationawareclusterresourcequotas]
  verbs: [list]
# A kind that does not answer has no workloads only if its CRD is gone.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get]
{{- range include "keelson.chosenPeers" . | fromYaml }}
- {{ dict "apiGroups" (list .group) "resources" (list .plural) "verbs" (list "list") | toJson }}
{{- range .removable }}
- {{ dict "apiGroups" (list .group) "resources" (list .plural) "resourceNames" (list .name) "verbs" (list "get" "delete") | toJson }}
{{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: keelson-hook
  labels:
    app.kubernetes.io/name: keelson-hook
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: keelson-hook
subjects:
- kind: ServiceAccount
  name: keelson-hook
  namespace: {{ quote .Release.Namespace }}
{{- end }}
