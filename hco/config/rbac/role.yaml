---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hco-operator
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  - nodes
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - list
- apiGroups:
  - aaq.kubevirt.io
  resources:
  - aaqs
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - aaq.kubevirt.io
  resources:
  - applicationawareclusterresourcequotas
  - applicationawareresourcequotas
  verbs:
  - list
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - mutate-hco.kubevirt.io
  resources:
  - mutatingwebhookconfigurations
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - hco-operator
  resources:
  - validatingwebhookconfigurations
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - validate-hco.kubevirt.io
  resources:
  - validatingwebhookconfigurations
  verbs:
  - get
  - list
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
  - hyperconvergeds.hco.kubevirt.io
  resources:
  - customresourcedefinitions
  - customresourcedefinitions/status
  verbs:
  - patch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resourceNames:
  - hyperconverged-cluster-operator
  resources:
  - deployments
  verbs:
  - get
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
  - cdis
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
  - dataimportcrons
  - datasources
  - datavolumes
  verbs:
  - list
  - watch
- apiGroups:
  - cdi.kubevirt.io
  resources:
  - storageprofiles
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - config.openshift.io
  resources:
  - apiservers
  - clusterversions
  - dnses
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - hco-operator
  resources:
  - leases
  verbs:
  - get
- apiGroups:
  - filerestore.kubevirt.io
  resources:
  - filerestoreoperators
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - hco.kubevirt.io
  resources:
  - hyperconvergeds
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - hco.kubevirt.io
  resources:
  - hyperconvergeds/status
  verbs:
  - patch
- apiGroups:
  - instancetype.kubevirt.io
  resources:
  - virtualmachineclusterinstancetypes
  - virtualmachineclusterpreferences
  - virtualmachineinstancetypes
  - virtualmachinepreferences
  verbs:
  - list
  - watch
- apiGroups:
  - kubevirt.io
  resources:
  - kubevirts
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - kubevirt.io
  resources:
  - virtualmachineinstancereplicasets
  - virtualmachineinstances
  - virtualmachines
  verbs:
  - list
  - watch
- apiGroups:
  - migrations.kubevirt.io
  resources:
  - migcontrollers
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - monitoring.coreos.com
  resources:
  - prometheuses
  - prometheusrules
  - servicemonitors
  verbs:
  - list
  - watch
- apiGroups:
  - monitoring.coreos.com
  resourceNames:
  - prometheus-cdi-rules
  resources:
  - prometheusrules
  verbs:
  - get
  - patch
- apiGroups:
  - monitoring.coreos.com
  resourceNames:
  - prometheus-kubevirt-rules
  resources:
  - prometheusrules
  - servicemonitors
  verbs:
  - get
  - patch
- apiGroups:
  - monitoring.coreos.com
  resourceNames:
  - service-monitor-cdi
  resources:
  - servicemonitors
  verbs:
  - get
  - patch
- apiGroups:
  - networkaddonsoperator.network.kubevirt.io
  resources:
  - networkaddonsconfigs
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - operators.coreos.com
  resources:
  - operatorconditions
  verbs:
  - list
  - watch
- apiGroups:
  - pool.kubevirt.io
  resources:
  - virtualmachinepools
  verbs:
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - cdi-operator
  - kubevirt-operator
  resources:
  - clusterrolebindings
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - kubevirt-migration-manager-rolebinding
  - vm-file-restore-manager-rolebinding
  resources:
  - clusterrolebindings
  verbs:
  - get
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - keelson-takeover
  resources:
  - clusterrolebindings
  - clusterroles
  verbs:
  - delete
  - get
- apiGroups:
  - scheduling.k8s.io
  resourceNames:
  - kubevirt-cluster-critical
  resources:
  - priorityclasses
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - snapshot.kubevirt.io
  resources:
  - virtualmachinesnapshots
  verbs:
  - list
  - watch
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - volumesnapshots
  verbs:
  - list
- apiGroups:
  - ssp.kubevirt.io
  resources:
  - ssps
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hco-operator
  namespace: kubevirt-hyperconverged
rules:
- apiGroups:
  - ""
  resources:
  - endpoints
  - pods
  - services
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - patch
- apiGroups:
  - ""
  resourceNames:
  - hco-operator-self-issued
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
  - keelson-takeover
  resources:
  - secrets
  verbs:
  - delete
  - get
- apiGroups:
  - ""
  resourceNames:
  - keelson-monitoring
  resources:
  - secrets
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resourceNames:
  - hco-operator-service
  resources:
  - services
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apps
  resources:
  - controllerrevisions
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apps
  resourceNames:
  - cdi-operator
  - ssp-operator
  resources:
  - deployments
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
  - ssp-operator
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - hco-operator
  resources:
  - leases
  verbs:
  - delete
  - get
  - update
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - monitoring.coreos.com
  resourceNames:
  - keelson-monitoring
  resources:
  - prometheusrules
  - servicemonitors
  verbs:
  - create
  - delete
  - get
  - patch
- apiGroups:
  - operators.coreos.com
  resources:
  - operatorconditions
  verbs:
  - get
  - patch
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - keelson-monitoring
  resources:
  - rolebindings
  - roles
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
