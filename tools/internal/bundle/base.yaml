# What the ClusterServiceVersion cannot learn from the operators' config/.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    capabilities: Seamless Upgrades
    categories: OpenShift Optional
    description: Installs, upgrades, repairs and removes a KubeVirt virtualization stack.
    # OpenShift's console then offers to label the namespace for its Prometheus.
    operatorframework.io/cluster-monitoring: "true"
    # The console would delete the components along with the HyperConverged, past its guard for workloads.
    console.openshift.io/disable-operand-delete: "true"
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
spec:
  displayName: Keelson
  description: |
    Keelson installs, upgrades, repairs and removes a KubeVirt virtualization stack from one `HyperConverged` resource.

    Create a `HyperConverged` named `kubevirt-hyperconverged` in the operators' namespace. To uninstall, delete it and
    wait until it is gone before you remove the operators.
  keywords: [kubevirt, virtualization, hyperconverged]
  maturity: alpha
  provider:
    name: Keelson
  # The CRDs' validation rules and the webhooks' match conditions are stable from this version on.
  minKubeVersion: 1.30.0
  # The operators serve the whole cluster, and this mode keeps them from being installed twice.
  installModes:
  - {type: OwnNamespace, supported: false}
  - {type: SingleNamespace, supported: false}
  - {type: MultiNamespace, supported: false}
  - {type: AllNamespaces, supported: true}
  install:
    strategy: deployment
  # A CRD whose operator is not in the bundle is left out, and so is a version that is off.
  # A descriptor's description comes from the schema.
  customresourcedefinitions:
    owned:
    - name: hyperconvergeds.hco.kubevirt.io
      kind: HyperConverged
      version: v1beta1
      displayName: HyperConverged
      description: The virtualization stack of this cluster.
      specDescriptors:
      - {path: uninstallStrategy, displayName: Uninstall strategy}
      - path: enableCommonBootImageImport
        displayName: Import the common golden images
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]
      - {path: commonBootImageNamespace, displayName: Golden-image namespace}
      - {path: dataImportCronTemplates, displayName: Golden images}
      - path: scratchSpaceStorageClass
        displayName: Scratch storage class
        x-descriptors: ["urn:alm:descriptor:io.kubernetes:StorageClass"]
      - {path: infra, displayName: Placement of the infrastructure}
      - {path: workloads, displayName: Placement of workloads}
      statusDescriptors: &health
      - &conditions
        path: conditions
        displayName: Conditions
        x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]
      - {path: components, displayName: Components}
    - name: hyperconvergeds.hco.kubevirt.io
      kind: HyperConverged
      version: v1
      displayName: HyperConverged
      description: The virtualization stack of this cluster.
      specDescriptors:
      - {path: deployment.uninstallStrategy, displayName: Uninstall strategy}
      - path: workloadSources.enableCommonBootImageImport
        displayName: Import the common golden images
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]
      - {path: workloadSources.commonBootImageNamespace, displayName: Golden-image namespace}
      - {path: workloadSources.dataImportCronTemplates, displayName: Golden images}
      - path: storage.scratchSpaceStorageClass
        displayName: Scratch storage class
        x-descriptors: ["urn:alm:descriptor:io.kubernetes:StorageClass"]
      - {path: deployment.nodePlacements.infra, displayName: Placement of the infrastructure}
      - {path: deployment.nodePlacements.workload, displayName: Placement of workloads}
      statusDescriptors: *health
    - name: ssps.ssp.kubevirt.io
      kind: SSP
      version: v1beta3
      displayName: SSP
      description: The golden images that virtual machines are created from. The HyperConverged manages it.
      specDescriptors:
      - {path: commonTemplates.namespace, displayName: Template namespace}
      - {path: commonTemplates.dataImportCronTemplates, displayName: Golden images}
      statusDescriptors:
      - *conditions
      - &phase
        path: phase
        displayName: Phase
        x-descriptors: ["urn:alm:descriptor:io.kubernetes.phase"]
    - name: cdis.cdi.kubevirt.io
      kind: CDI
      version: v1beta1
      displayName: CDI
      description: The disk importer. The HyperConverged manages it. Keelson's own is a stub, which copies no data.
      specDescriptors:
      - {path: uninstallStrategy, displayName: Uninstall strategy}
      statusDescriptors:
      - *conditions
      - *phase
