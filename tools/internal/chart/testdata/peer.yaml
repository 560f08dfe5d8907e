# The shape of a peer's release. The test fills in the words in capitals.
apiVersion: v1
kind: Namespace
metadata: {name: NAMESPACE, labels: {pod-security.kubernetes.io/enforce: privileged}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: PLURAL.GROUP}
spec:
  group: GROUP
  scope: SCOPE
  names: {kind: KIND, plural: PLURAL}
  versions:
  - {name: v1alpha1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - {name: SERVED, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: BINDING}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: BINDING}
subjects: [{kind: ServiceAccount, name: BINDING, namespace: NAMESPACE}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: OPERATOR, namespace: NAMESPACE}
spec:
  selector: {matchLabels: {name: OPERATOR}}
  template:
    metadata: {labels: {name: OPERATOR}}
    spec:
      containers:
      - name: OPERATOR
        image: example.com/peers/OPERATOR:RELEASE
        env: [{name: VARIABLE, value: RELEASE}, {name: OPERAND_IMAGE, value: "example.com/peers/operand:RELEASE"}, {name: UNSET_IMAGE}]
      tolerations: [{key: CriticalAddonsOnly, operator: Exists}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}]
