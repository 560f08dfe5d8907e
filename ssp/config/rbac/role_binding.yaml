apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ssp-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ssp-operator
subjects:
- kind: ServiceAccount
  name: ssp-operator
  namespace: kubevirt-hyperconverged
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ssp-operator
  namespace: kubevirt-hyperconverged
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ssp-operator
subjects:
- kind: ServiceAccount
  name: ssp-operator
  namespace: kubevirt-hyperconverged
