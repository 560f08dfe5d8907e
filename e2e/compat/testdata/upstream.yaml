# A small stand-in for what upstream 1.18.1 has in a cluster: one object of each sort that a takeover treats in its own way.
# The test adds the CRDs and the components. The first field manager of an object is the one that creates it.
kind: List
apiVersion: v1
items:
- apiVersion: hco.kubevirt.io/v1beta1
  kind: HyperConverged
  metadata:
    name: kubevirt-hyperconverged
    namespace: &home kubevirt-hyperconverged
    finalizers: [kubevirt.io/hyperconverged]
    managedFields: &byHand [{manager: kubectl-client-side-apply}]
  spec:
    defaultCPUModel: EPYC
    # These are spelt out since v1 has other defaults.
    featureGates: {declarativeHotplugVolumes: false, videoConfig: true}
    liveMigrationConfig: {allowWorkloadDisruption: false, completionTimeoutPerGiB: 150, parallelOutboundMigrationsPerNode: 2}
    dataImportCronTemplates:
    - metadata: {name: ours}
      spec:
        managedDataSource: ours
        schedule: 0 3 * * *
        template: {spec: {source: {registry: {url: "docker://registry.invalid/ours"}}, storage: {resources: {requests: {storage: 1Gi}}}}}
  status:
    dataImportSchedule: &schedule 7 5/12 * * *
    versions: [{name: operator, version: 1.18.1}]
    conditions: [{type: Available, status: "True", reason: ReconcileCompleted}]
    relatedObjects:
    - {apiVersion: v1, kind: Service, namespace: *home, name: hyperconverged-cluster-cli-download}
    - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: kubevirt-cluster-critical}

# What its installer has applied.
- {apiVersion: v1, kind: ServiceAccount, metadata: &hco {name: hyperconverged-cluster-operator, namespace: *home, managedFields: *byHand}}
- {apiVersion: v1, kind: ServiceAccount, metadata: &ssp {name: ssp-operator, namespace: *home, labels: {of: upstream}, managedFields: *byHand}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: hyperconverged-cluster-operator, managedFields: *byHand}
  rules: &rules [{apiGroups: [""], resources: [nodes], verbs: [get]}]
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ssp-operator, managedFields: *byHand}, rules: *rules}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: ssp-operator, managedFields: *byHand}
  roleRef: {kind: ClusterRole, name: ssp-operator}
  subjects: [{kind: ServiceAccount, name: ssp-operator, namespace: *home}]
- apiVersion: v1
  kind: Service
  metadata: {name: &service hyperconverged-cluster-webhook-service, namespace: *home, managedFields: *byHand}
  spec: &port {ports: [{port: 443}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: *hco
  spec:
    selector: {matchLabels: &hcoPod {name: hyperconverged-cluster-operator}}
    template:
      metadata: {labels: *hcoPod}
      spec: {containers: [{name: operator, image: registry.invalid/hco, env: [{name: HCO_KV_IO_VERSION, value: 1.18.1}]}]}
- apiVersion: apps/v1
  kind: Deployment
  metadata: *ssp
  spec:
    selector: {matchLabels: &sspPod {control-plane: ssp-operator}}
    template: {metadata: {labels: *sspPod}, spec: {containers: [{name: operator, image: registry.invalid/ssp}]}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: validate-hco.kubevirt.io, managedFields: *byHand}
  webhooks:
  - name: validate-hco.kubevirt.io
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: *service, namespace: *home}}
    rules: [{apiGroups: [hco.kubevirt.io], apiVersions: ["*"], resources: [hyperconvergeds], operations: [CREATE, UPDATE, DELETE]}]

# What its HCO has made.
- apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata:
    name: kubevirt-cluster-critical
    <<: &byHCO
      labels: {app: kubevirt-hyperconverged, app.kubernetes.io/managed-by: hco-operator, app.kubernetes.io/version: 1.18.1}
      managedFields: [{manager: hyperconverged-cluster-operator}]
  value: 1000000000
- {apiVersion: v1, kind: ConfigMap, metadata: {<<: *byHCO, name: virtio-win, namespace: *home}}
- {apiVersion: console.openshift.io/v1, kind: ConsoleCLIDownload, metadata: {<<: *byHCO, name: virtctl-clidownloads-kubevirt-hyperconverged}}
- apiVersion: v1
  kind: Service
  metadata:
    <<: *byHCO
    name: hyperconverged-cluster-cli-download
    namespace: *home
    ownerReferences: [{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, name: kubevirt-hyperconverged, controller: true}]
  spec: *port

# What its SSP has made.
- apiVersion: v1
  kind: Namespace
  metadata:
    name: kubevirt-os-images
    <<: &bySSP
      labels: {app.kubernetes.io/managed-by: ssp-operator, app.kubernetes.io/part-of: hyperconverged-cluster}
      annotations: &ofSSP
        operator-sdk/primary-resource: kubevirt-hyperconverged/ssp-kubevirt-hyperconverged
        operator-sdk/primary-resource-type: SSP.ssp.kubevirt.io
      managedFields: [{manager: manager}]
- apiVersion: cdi.kubevirt.io/v1beta1
  kind: DataImportCron
  metadata: {<<: *bySSP, name: fedora-image-cron, namespace: kubevirt-os-images}
  spec:
    managedDataSource: fedora
    retentionPolicy: None
    schedule: *schedule
    template: {spec: {source: {registry: {url: "docker://quay.io/containerdisks/fedora:latest"}}, storage: {resources: {requests: {storage: 5Gi}}}}}
- apiVersion: monitoring.coreos.com/v1
  kind: PrometheusRule
  metadata:
    <<: *bySSP
    name: prometheus-k8s-rules-cnv
    namespace: *home
    ownerReferences: [{apiVersion: ssp.kubevirt.io/v1beta3, kind: SSP, name: ssp-kubevirt-hyperconverged}]
- {apiVersion: v1, kind: Service, metadata: {<<: *bySSP, name: virt-template-validator, namespace: *home}, spec: *port}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {<<: *bySSP, name: virt-template-validator, annotations: {<<: *ofSSP, service.beta.openshift.io/inject-cabundle: "true"}}
  webhooks:
  - name: virtualmachine-admission.ssp.kubevirt.io
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: virt-template-validator, namespace: *home}}
    rules: [{apiGroups: [kubevirt.io], apiVersions: [v1], resources: [virtualmachines], operations: [CREATE]}]
