---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cdi-operator
rules:
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - cdi-operator
  resources:
  - validatingwebhookconfigurations
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - cdiconfigs.cdi.kubevirt.io
  - dataimportcrons.cdi.kubevirt.io
  - datasources.cdi.kubevirt.io
  - datavolumes.cdi.kubevirt.io
  - storageprofiles.cdi.kubevirt.io
  resources:
  - customresourcedefinitions
  verbs:
  - create
  - delete
  - patch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - cdi.kubevirt.io
  resources:
  - cdiconfigs
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - cdi.kubevirt.io
  resources:
  - cdis
  - dataimportcrons
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - cdi.kubevirt.io
  resources:
  - datasources
  - datavolumes
  - storageprofiles
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - cdi.kubevirt.io
  resources:
  - datavolumes/finalizers
  verbs:
  - update
- apiGroups:
  - cdi.kubevirt.io
  resources:
  - datavolumes/status
  - storageprofiles/status
  verbs:
  - patch
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - cdi-operator
  resources:
  - leases
  verbs:
  - get
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cdi-operator
  namespace: kubevirt-hyperconverged
rules:
- apiGroups:
  - ""
  resourceNames:
  - cdi-operator-self-issued
  resources:
  - secrets
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resourceNames:
  - keelson-monitoring
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - cdi-operator
  resources:
  - leases
  verbs:
  - delete
  - get
  - update
