# A document with only a comment is skipped.
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: cdi-operator, namespace: kubevirt-hyperconverged}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: cdi-operator}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cdi-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cdi-operator}
subjects:
  - {kind: ServiceAccount, name: cdi-operator, namespace: kubevirt-hyperconverged}
