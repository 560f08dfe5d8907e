apiVersion: v1
kind: Namespace
metadata: {name: default, labels: {mess: "true"}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: messes.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Mess, plural: messes}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.gone.example.com}
spec: {group: gone.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: default, name: missing}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: mess}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]}
  validations: [{expression: "false", message: no more ConfigMaps}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: mess}
spec: {policyName: mess, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: mess}
webhooks:
  - name: mess.example.com
    clientConfig: {service: {namespace: default, name: missing}}
    rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [CREATE, DELETE]}]
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
