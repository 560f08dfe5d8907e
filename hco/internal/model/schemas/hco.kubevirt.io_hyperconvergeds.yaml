---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: hyperconvergeds.hco.kubevirt.io
spec:
  group: hco.kubevirt.io
  names:
    categories:
    - all
    kind: HyperConverged
    listKind: HyperConvergedList
    plural: hyperconvergeds
    shortNames:
    - hco
    - hcos
    singular: hyperconverged
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Available")].status
      name: Available
      type: string
    - jsonPath: .status.conditions[?(@.type=="Progressing")].status
      name: Progressing
      type: string
    - jsonPath: .status.conditions[?(@.type=="Degraded")].status
      name: Degraded
      type: string
    - jsonPath: .status.versions[?(@.name=="operator")].version
      name: Version
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            default:
              deployment:
                applicationAwareConfig:
                  enable: false
                deployNetworkResourcesInjector: true
                deployVmConsoleProxy: false
                uninstallStrategy: BlockUninstallIfWorkloadsExist
              security:
                certConfig:
                  ca:
                    duration: 48h0m0s
                    renewBefore: 24h0m0s
                  server:
                    duration: 24h0m0s
                    renewBefore: 12h0m0s
              virtualization:
                liveMigrationConfig:
                  allowAutoConverge: false
                  allowPostCopy: false
                  completionTimeoutPerGiB: 20
                  parallelMigrationsPerCluster: 5
                  parallelOutboundMigrationsPerNode: 1
                  progressTimeout: 150
                virtualMachineOptions:
                  disableFreePageReporting: false
                  disableSerialConsoleLog: false
                vmiCPUAllocationRatio: 10
              workloadSources:
                enableCommonBootImageImport: true
            properties:
              deployment:
                default:
                  applicationAwareConfig:
                    enable: false
                  deployNetworkResourcesInjector: true
                  deployVmConsoleProxy: false
                  uninstallStrategy: BlockUninstallIfWorkloadsExist
                properties:
                  applicationAwareConfig:
                    properties:
                      allowApplicationAwareClusterResourceQuota:
                        default: false
                        type: boolean
                      enable:
                        default: false
                        type: boolean
                      namespaceSelector:
                        properties:
                          matchExpressions:
                            items:
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                values:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      vmiCalcConfigName:
                        default: DedicatedVirtualResources
                        enum:
                        - VmiPodUsage
                        - VirtualResources
                        - DedicatedVirtualResources
                        - IgnoreVmiCalculator
                        - GuestEffectiveResources
                        type: string
                    type: object
                  deployNetworkResourcesInjector:
                    default: true
                    type: boolean
                  deployVmConsoleProxy:
                    default: false
                    type: boolean
                  logVerbosityConfig:
                    properties:
                      cdi:
                        format: int32
                        type: integer
                      kubevirt:
                        properties:
                          nodeVerbosity:
                            additionalProperties:
                              type: integer
                            type: object
                          virtAPI:
                            type: integer
                          virtController:
                            type: integer
                          virtHandler:
                            type: integer
                          virtLauncher:
                            type: integer
                          virtOperator:
                            type: integer
                          virtSynchronizationController:
                            type: integer
                        type: object
                    type: object
                  nodePlacements:
                    properties:
                      infra:
                        properties:
                          affinity:
                            properties:
                              nodeAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        preference:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchFields:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - preference
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    properties:
                                      nodeSelectorTerms:
                                        items:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchFields:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - nodeSelectorTerms
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              podAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        podAffinityTerm:
                                          properties:
                                            labelSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            matchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            mismatchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            namespaceSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            namespaces:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            topologyKey:
                                              type: string
                                          required:
                                          - topologyKey
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              podAntiAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        podAffinityTerm:
                                          properties:
                                            labelSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            matchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            mismatchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            namespaceSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            namespaces:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            topologyKey:
                                              type: string
                                          required:
                                          - topologyKey
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                            type: object
                          nodeSelector:
                            additionalProperties:
                              type: string
                            type: object
                          tolerations:
                            items:
                              properties:
                                effect:
                                  type: string
                                key:
                                  type: string
                                operator:
                                  type: string
                                tolerationSeconds:
                                  format: int64
                                  type: integer
                                value:
                                  type: string
                              type: object
                            type: array
                        type: object
                      workload:
                        properties:
                          affinity:
                            properties:
                              nodeAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        preference:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchFields:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - preference
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    properties:
                                      nodeSelectorTerms:
                                        items:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchFields:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - nodeSelectorTerms
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              podAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        podAffinityTerm:
                                          properties:
                                            labelSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            matchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            mismatchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            namespaceSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            namespaces:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            topologyKey:
                                              type: string
                                          required:
                                          - topologyKey
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                              podAntiAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        podAffinityTerm:
                                          properties:
                                            labelSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            matchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            mismatchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            namespaceSelector:
                                              properties:
                                                matchExpressions:
                                                  items:
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        items:
                                                          type: string
                                                        type: array
                                                        x-kubernetes-list-type: atomic
                                                    required:
                                                    - key
                                                    - operator
                                                    type: object
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                                matchLabels:
                                                  additionalProperties:
                                                    type: string
                                                  type: object
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            namespaces:
                                              items:
                                                type: string
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            topologyKey:
                                              type: string
                                          required:
                                          - topologyKey
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      required:
                                      - podAffinityTerm
                                      - weight
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                type: object
                            type: object
                          nodeSelector:
                            additionalProperties:
                              type: string
                            type: object
                          tolerations:
                            items:
                              properties:
                                effect:
                                  type: string
                                key:
                                  type: string
                                operator:
                                  type: string
                                tolerationSeconds:
                                  format: int64
                                  type: integer
                                value:
                                  type: string
                              type: object
                            type: array
                        type: object
                    type: object
                  uninstallStrategy:
                    default: BlockUninstallIfWorkloadsExist
                    enum:
                    - RemoveWorkloads
                    - BlockUninstallIfWorkloadsExist
                    type: string
                type: object
              featureGates:
                items:
                  properties:
                    name:
                      maxLength: 256
                      type: string
                    state:
                      enum:
                      - Enabled
                      - Disabled
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-validations:
                - message: a gate may be listed only once, in any case
                  rule: self.all(gate, self.exists_one(other, other.name.lowerAscii()
                    == gate.name.lowerAscii()))
              networking:
                properties:
                  kubeMacPoolConfiguration:
                    properties:
                      rangeEnd:
                        pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                        type: string
                      rangeStart:
                        pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set both rangeStart and rangeEnd, or neither
                      rule: has(self.rangeStart) == has(self.rangeEnd)
                  kubeSecondaryDNSNameServerIP:
                    type: string
                  networkBinding:
                    additionalProperties:
                      properties:
                        computeResourceOverhead:
                          properties:
                            limits:
                              additionalProperties:
                                anyOf:
                                - type: integer
                                - type: string
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              type: object
                            requests:
                              additionalProperties:
                                anyOf:
                                - type: integer
                                - type: string
                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                x-kubernetes-int-or-string: true
                              type: object
                          type: object
                        domainAttachmentType:
                          type: string
                        downwardAPI:
                          type: string
                        migration:
                          properties:
                            method:
                              type: string
                          type: object
                        networkAttachmentDefinition:
                          type: string
                        sidecarImage:
                          type: string
                      type: object
                    type: object
                type: object
              observability:
                properties:
                  allowedAlerts:
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: none must be alone in the list
                      rule: size(self) <= 1 || !('none' in self)
                  allowedRecordingRules:
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: none must be alone in the list
                      rule: size(self) <= 1 || !('none' in self)
                  workloads:
                    properties:
                      allowedMetrics:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                        x-kubernetes-validations:
                        - message: none must be alone in the list
                          rule: size(self) <= 1 || !('none' in self)
                    type: object
                type: object
              overrides:
                properties:
                  aaq:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  cdi:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  fileRestore:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  kubevirt:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  migController:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  networkAddons:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  ssp:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              security:
                default:
                  certConfig:
                    ca:
                      duration: 48h0m0s
                      renewBefore: 24h0m0s
                    server:
                      duration: 24h0m0s
                      renewBefore: 12h0m0s
                properties:
                  certConfig:
                    default:
                      ca:
                        duration: 48h0m0s
                        renewBefore: 24h0m0s
                      server:
                        duration: 24h0m0s
                        renewBefore: 12h0m0s
                    properties:
                      ca:
                        default:
                          duration: 48h0m0s
                          renewBefore: 24h0m0s
                        properties:
                          duration:
                            default: 48h0m0s
                            maxLength: 64
                            type: string
                            x-kubernetes-validations:
                            - message: must be a duration such as 90s or 1h30m, with
                                hours as the largest unit
                              rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                                && duration(self) >= duration('0s')
                          renewBefore:
                            default: 24h0m0s
                            maxLength: 64
                            type: string
                            x-kubernetes-validations:
                            - message: must be a duration such as 90s or 1h30m, with
                                hours as the largest unit
                              rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                                && duration(self) >= duration('0s')
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .renewBefore
                          message: must be at least 10m
                          rule: duration(self.renewBefore) >= duration('10m')
                        - fieldPath: .duration
                          message: must be at least renewBefore
                          rule: duration(self.duration) >= duration(self.renewBefore)
                      server:
                        default:
                          duration: 24h0m0s
                          renewBefore: 12h0m0s
                        properties:
                          duration:
                            default: 24h0m0s
                            maxLength: 64
                            type: string
                            x-kubernetes-validations:
                            - message: must be a duration such as 90s or 1h30m, with
                                hours as the largest unit
                              rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                                && duration(self) >= duration('0s')
                          renewBefore:
                            default: 12h0m0s
                            maxLength: 64
                            type: string
                            x-kubernetes-validations:
                            - message: must be a duration such as 90s or 1h30m, with
                                hours as the largest unit
                              rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                                && duration(self) >= duration('0s')
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .renewBefore
                          message: must be at least 10m
                          rule: duration(self.renewBefore) >= duration('10m')
                        - fieldPath: .duration
                          message: must be at least renewBefore
                          rule: duration(self.duration) >= duration(self.renewBefore)
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .ca.duration
                      message: must be at least server.duration
                      rule: duration(self.ca.duration) >= duration(self.server.duration)
                  tlsSecurityProfile:
                    properties:
                      custom:
                        nullable: true
                        properties:
                          ciphers:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          minTLSVersion:
                            enum:
                            - VersionTLS10
                            - VersionTLS11
                            - VersionTLS12
                            - VersionTLS13
                            type: string
                        type: object
                      intermediate:
                        nullable: true
                        type: object
                      modern:
                        nullable: true
                        type: object
                      old:
                        nullable: true
                        type: object
                      type:
                        enum:
                        - Old
                        - Intermediate
                        - Modern
                        - Custom
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .custom
                      message: is required when the type is Custom
                      rule: '!has(self.type) || self.type != ''Custom'' || has(self.custom)'
                    - fieldPath: .custom.minTLSVersion
                      message: is required
                      rule: '!has(self.custom) || has(self.custom.minTLSVersion)'
                    - fieldPath: .custom.ciphers
                      message: the ciphers of TLS 1.3 cannot be chosen
                      rule: self.?custom.?minTLSVersion.orValue('') != 'VersionTLS13'
                        || size(self.custom.?ciphers.orValue([])) == 0
                    - fieldPath: .custom.ciphers
                      message: HTTP/2 needs ECDHE-RSA-AES128-GCM-SHA256 or ECDHE-ECDSA-AES128-GCM-SHA256
                      rule: self.?custom.?minTLSVersion.orValue('VersionTLS13') ==
                        'VersionTLS13' || has(self.custom.ciphers) && ('ECDHE-RSA-AES128-GCM-SHA256'
                        in self.custom.ciphers || 'ECDHE-ECDSA-AES128-GCM-SHA256'
                        in self.custom.ciphers)
                type: object
              storage:
                properties:
                  filesystemOverhead:
                    properties:
                      global:
                        pattern: ^(0(?:\.\d{1,3})?|1)$
                        type: string
                      storageClass:
                        additionalProperties:
                          pattern: ^(0(?:\.\d{1,3})?|1)$
                          type: string
                        type: object
                    type: object
                  persistentReservationConfiguration:
                    properties:
                      enabled:
                        type: boolean
                    type: object
                  scratchSpaceStorageClass:
                    type: string
                  storageImport:
                    properties:
                      insecureRegistries:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  vmStateStorageClass:
                    type: string
                  workloadResourceRequirements:
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type: object
                    type: object
                type: object
              virtualization:
                default:
                  liveMigrationConfig:
                    allowAutoConverge: false
                    allowPostCopy: false
                    allowWorkloadDisruption: false
                    completionTimeoutPerGiB: 20
                    parallelMigrationsPerCluster: 5
                    parallelOutboundMigrationsPerNode: 1
                    progressTimeout: 150
                  virtualMachineOptions:
                    disableFreePageReporting: false
                    disableSerialConsoleLog: false
                  vmiCPUAllocationRatio: 10
                properties:
                  autoCPULimitNamespaceLabelSelector:
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  changedBlockTrackingLabelSelectors:
                    properties:
                      namespaceLabelSelector:
                        properties:
                          matchExpressions:
                            items:
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                values:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      virtualMachineLabelSelector:
                        properties:
                          matchExpressions:
                            items:
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                values:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                    type: object
                  evictionStrategy:
                    enum:
                    - None
                    - LiveMigrate
                    - LiveMigrateIfPossible
                    - External
                    type: string
                  higherWorkloadDensity:
                    default:
                      memoryOvercommitPercentage: 100
                    properties:
                      memoryOvercommitPercentage:
                        default: 100
                        minimum: 10
                        type: integer
                    type: object
                  hypervisors:
                    items:
                      properties:
                        name:
                          enum:
                          - kvm
                          - hyperv-direct
                          type: string
                      type: object
                    maxItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  ksmConfiguration:
                    properties:
                      nodeLabelSelector:
                        properties:
                          matchExpressions:
                            items:
                              properties:
                                key:
                                  type: string
                                operator:
                                  type: string
                                values:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                    type: object
                  liveMigrationConfig:
                    default:
                      allowAutoConverge: false
                      allowPostCopy: false
                      allowWorkloadDisruption: false
                      completionTimeoutPerGiB: 20
                      parallelMigrationsPerCluster: 5
                      parallelOutboundMigrationsPerNode: 1
                      progressTimeout: 150
                    properties:
                      allowAutoConverge:
                        default: false
                        type: boolean
                      allowPostCopy:
                        default: false
                        type: boolean
                      allowWorkloadDisruption:
                        default: false
                        type: boolean
                      bandwidthPerMigration:
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        type: string
                      completionTimeoutPerGiB:
                        default: 20
                        format: int64
                        type: integer
                      network:
                        type: string
                      parallelMigrationsPerCluster:
                        default: 5
                        format: int32
                        type: integer
                      parallelOutboundMigrationsPerNode:
                        default: 1
                        format: int32
                        type: integer
                      progressTimeout:
                        default: 150
                        format: int64
                        type: integer
                    type: object
                  liveUpdateConfiguration:
                    properties:
                      maxCpuSockets:
                        format: int32
                        type: integer
                      maxGuest:
                        anyOf:
                        - type: integer
                        - type: string
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      maxHotplugRatio:
                        format: int32
                        type: integer
                    type: object
                  mediatedDevicesConfiguration:
                    properties:
                      enabled:
                        type: boolean
                      mediatedDeviceTypes:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      nodeMediatedDeviceTypes:
                        items:
                          properties:
                            mediatedDeviceTypes:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            nodeSelector:
                              additionalProperties:
                                type: string
                              type: object
                          required:
                          - nodeSelector
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  obsoleteCPUModels:
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                  permittedHostDevices:
                    properties:
                      mediatedDevices:
                        items:
                          properties:
                            disabled:
                              type: boolean
                            externalResourceProvider:
                              type: boolean
                            mdevNameSelector:
                              type: string
                            resourceName:
                              type: string
                          required:
                          - mdevNameSelector
                          - resourceName
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - mdevNameSelector
                        x-kubernetes-list-type: map
                      pciHostDevices:
                        items:
                          properties:
                            disabled:
                              type: boolean
                            externalResourceProvider:
                              type: boolean
                            pciDeviceSelector:
                              type: string
                            resourceName:
                              type: string
                          required:
                          - pciDeviceSelector
                          - resourceName
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - pciDeviceSelector
                        x-kubernetes-list-type: map
                      usbHostDevices:
                        items:
                          properties:
                            disabled:
                              type: boolean
                            externalResourceProvider:
                              type: boolean
                            resourceName:
                              type: string
                            selectors:
                              items:
                                properties:
                                  product:
                                    type: string
                                  vendor:
                                    type: string
                                required:
                                - product
                                - vendor
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - resourceName
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - resourceName
                        x-kubernetes-list-type: map
                    type: object
                  roleAggregationStrategy:
                    enum:
                    - AggregateToDefault
                    - Manual
                    type: string
                  tuningPolicy:
                    enum:
                    - annotation
                    - highBurst
                    type: string
                  virtualMachineOptions:
                    default:
                      disableFreePageReporting: false
                      disableSerialConsoleLog: false
                    properties:
                      defaultCPUModel:
                        type: string
                      defaultRuntimeClass:
                        type: string
                      disableFreePageReporting:
                        default: false
                        type: boolean
                      disableSerialConsoleLog:
                        default: false
                        type: boolean
                    type: object
                  vmiCPUAllocationRatio:
                    default: 10
                    minimum: 1
                    type: integer
                  workloadUpdateStrategy:
                    default:
                      batchEvictionInterval: 1m0s
                      batchEvictionSize: 10
                      workloadUpdateMethods:
                      - LiveMigrate
                    properties:
                      batchEvictionInterval:
                        default: 1m0s
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration such as 90s or 1h30m, with hours
                            as the largest unit
                          rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                            && duration(self) >= duration('0s')
                      batchEvictionSize:
                        default: 10
                        type: integer
                      workloadUpdateMethods:
                        default:
                        - LiveMigrate
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                    required:
                    - workloadUpdateMethods
                    type: object
                type: object
                x-kubernetes-validations:
                - message: vmiCPUAllocationRatio must be at least 1
                  rule: '!has(self.vmiCPUAllocationRatio) || self.vmiCPUAllocationRatio
                    >= 1'
              workloadSources:
                properties:
                  commonBootImageMirror:
                    properties:
                      certConfigMap:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        type: string
                      pullMethod:
                        enum:
                        - pod
                        - node
                        type: string
                      registry:
                        maxLength: 200
                        type: string
                        x-kubernetes-validations:
                        - message: must be a host with an optional port and path,
                            such as mirror.example:5000/quay, with no scheme and no
                            slash at the end
                          rule: self.matches('^[a-zA-Z0-9]([a-zA-Z0-9.-]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)*$')
                      secretRef:
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        type: string
                    required:
                    - registry
                    type: object
                    x-kubernetes-validations:
                    - message: 'with pullMethod node, the node''s own credentials
                        and CAs are used: remove secretRef and certConfigMap'
                      rule: self.?pullMethod.orValue('pod') == 'pod' || !has(self.secretRef)
                        && !has(self.certConfigMap)
                  commonBootImageNamespace:
                    type: string
                  commonInstancetypesDeployment:
                    properties:
                      enabled:
                        nullable: true
                        type: boolean
                    type: object
                  commonTemplatesNamespace:
                    type: string
                  dataImportCronTemplates:
                    items:
                      properties:
                        metadata:
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              type: object
                            finalizers:
                              items:
                                type: string
                              type: array
                            labels:
                              additionalProperties:
                                type: string
                              type: object
                            name:
                              type: string
                            namespace:
                              type: string
                          type: object
                        spec:
                          properties:
                            garbageCollect:
                              type: string
                            importsToKeep:
                              format: int32
                              type: integer
                            managedDataSource:
                              type: string
                            retentionPolicy:
                              type: string
                            schedule:
                              type: string
                            serviceAccountName:
                              minLength: 1
                              type: string
                            template:
                              properties:
                                apiVersion:
                                  type: string
                                kind:
                                  type: string
                                metadata:
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      type: object
                                    finalizers:
                                      items:
                                        type: string
                                      type: array
                                    labels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  type: object
                                spec:
                                  properties:
                                    checkpoints:
                                      items:
                                        properties:
                                          current:
                                            type: string
                                          previous:
                                            type: string
                                        required:
                                        - current
                                        - previous
                                        type: object
                                      type: array
                                    contentType:
                                      enum:
                                      - kubevirt
                                      - archive
                                      type: string
                                    finalCheckpoint:
                                      type: boolean
                                    preallocation:
                                      type: boolean
                                    priorityClassName:
                                      type: string
                                    pvc:
                                      properties:
                                        accessModes:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        dataSource:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        dataSourceRef:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                        resources:
                                          properties:
                                            limits:
                                              additionalProperties:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-int-or-string: true
                                              type: object
                                            requests:
                                              additionalProperties:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-int-or-string: true
                                              type: object
                                          type: object
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        storageClassName:
                                          type: string
                                        volumeAttributesClassName:
                                          type: string
                                        volumeMode:
                                          type: string
                                        volumeName:
                                          type: string
                                      type: object
                                    serviceAccountName:
                                      type: string
                                    source:
                                      properties:
                                        blank:
                                          type: object
                                        gcs:
                                          properties:
                                            secretRef:
                                              type: string
                                            url:
                                              type: string
                                          required:
                                          - url
                                          type: object
                                        http:
                                          properties:
                                            certConfigMap:
                                              type: string
                                            checksum:
                                              type: string
                                            extraHeaders:
                                              items:
                                                type: string
                                              type: array
                                            insecureSkipVerify:
                                              type: boolean
                                            secretExtraHeaders:
                                              items:
                                                type: string
                                              type: array
                                            secretRef:
                                              type: string
                                            url:
                                              type: string
                                          required:
                                          - url
                                          type: object
                                        imageio:
                                          properties:
                                            certConfigMap:
                                              type: string
                                            diskId:
                                              type: string
                                            insecureSkipVerify:
                                              type: boolean
                                            secretRef:
                                              type: string
                                            url:
                                              type: string
                                          required:
                                          - diskId
                                          - url
                                          type: object
                                        pvc:
                                          properties:
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                          required:
                                          - name
                                          - namespace
                                          type: object
                                        registry:
                                          properties:
                                            certConfigMap:
                                              type: string
                                            imageStream:
                                              type: string
                                            platform:
                                              properties:
                                                architecture:
                                                  type: string
                                              type: object
                                            pullMethod:
                                              type: string
                                            secretRef:
                                              type: string
                                            url:
                                              type: string
                                          type: object
                                        s3:
                                          properties:
                                            certConfigMap:
                                              type: string
                                            secretRef:
                                              type: string
                                            url:
                                              type: string
                                          required:
                                          - url
                                          type: object
                                        snapshot:
                                          properties:
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                          required:
                                          - name
                                          - namespace
                                          type: object
                                        upload:
                                          type: object
                                        vddk:
                                          properties:
                                            backingFile:
                                              type: string
                                            certConfigMap:
                                              type: string
                                            extraArgs:
                                              type: string
                                            initImageURL:
                                              type: string
                                            secretRef:
                                              type: string
                                            thumbprint:
                                              type: string
                                            url:
                                              type: string
                                            uuid:
                                              type: string
                                          type: object
                                      type: object
                                    sourceRef:
                                      properties:
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    storage:
                                      properties:
                                        accessModes:
                                          items:
                                            type: string
                                          type: array
                                        dataSource:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        dataSourceRef:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                        resources:
                                          properties:
                                            limits:
                                              additionalProperties:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-int-or-string: true
                                              type: object
                                            requests:
                                              additionalProperties:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                x-kubernetes-int-or-string: true
                                              type: object
                                          type: object
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        storageClassName:
                                          type: string
                                        volumeMode:
                                          type: string
                                        volumeName:
                                          type: string
                                      type: object
                                  type: object
                                status:
                                  properties:
                                    claimName:
                                      type: string
                                    conditions:
                                      items:
                                        properties:
                                          lastHeartbeatTime:
                                            format: date-time
                                            type: string
                                          lastTransitionTime:
                                            format: date-time
                                            type: string
                                          message:
                                            type: string
                                          reason:
                                            type: string
                                          status:
                                            type: string
                                          type:
                                            type: string
                                        required:
                                        - status
                                        - type
                                        type: object
                                      type: array
                                    phase:
                                      type: string
                                    progress:
                                      type: string
                                    restartCount:
                                      format: int32
                                      type: integer
                                  type: object
                              required:
                              - spec
                              type: object
                          required:
                          - managedDataSource
                          - schedule
                          - template
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - fieldPath: .metadata.annotations
                        message: dataimportcrontemplate.kubevirt.io/enable must be
                          true or false
                        rule: self.?metadata.?annotations[?'dataimportcrontemplate.kubevirt.io/enable'].orValue('true')
                          in ['true', 'True', 'TRUE', 'false', 'False', 'FALSE']
                      - fieldPath: .spec
                        message: a template that is enabled needs a spec
                        rule: has(self.spec) || self.?metadata.?annotations[?'dataimportcrontemplate.kubevirt.io/enable'].orValue('true')
                          in ['false', 'False', 'FALSE']
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-type: atomic
                  enableCommonBootImageImport:
                    default: true
                    type: boolean
                  enableMultiArchBootImageImport:
                    type: boolean
                  instancetypeConfig:
                    properties:
                      referencePolicy:
                        enum:
                        - reference
                        - expand
                        - expandAll
                        nullable: true
                        type: string
                    type: object
                type: object
            type: object
          status:
            default:
              observedGeneration: -1
            properties:
              components:
                items:
                  properties:
                    gracePeriodSeconds:
                      format: int64
                      type: integer
                    message:
                      type: string
                    name:
                      type: string
                    next:
                      type: string
                    pausedUntil:
                      format: date-time
                      type: string
                    progressingSince:
                      format: date-time
                      type: string
                    reason:
                      type: string
                    state:
                      enum:
                      - Healthy
                      - Progressing
                      - Degraded
                      - Unavailable
                      - NotInstalled
                      - Unmanaged
                      - Deleting
                      - Deleted
                      - Paused
                      type: string
                    unavailableSince:
                      format: date-time
                      type: string
                    version:
                      type: string
                  required:
                  - name
                  - state
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              dataImportCronTemplates:
                items:
                  properties:
                    metadata:
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          type: object
                        finalizers:
                          items:
                            type: string
                          type: array
                        labels:
                          additionalProperties:
                            type: string
                          type: object
                        name:
                          type: string
                        namespace:
                          type: string
                      type: object
                    spec:
                      properties:
                        garbageCollect:
                          type: string
                        importsToKeep:
                          format: int32
                          type: integer
                        managedDataSource:
                          type: string
                        retentionPolicy:
                          type: string
                        schedule:
                          type: string
                        serviceAccountName:
                          minLength: 1
                          type: string
                        template:
                          properties:
                            apiVersion:
                              type: string
                            kind:
                              type: string
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                finalizers:
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                                name:
                                  type: string
                                namespace:
                                  type: string
                              type: object
                            spec:
                              properties:
                                checkpoints:
                                  items:
                                    properties:
                                      current:
                                        type: string
                                      previous:
                                        type: string
                                    required:
                                    - current
                                    - previous
                                    type: object
                                  type: array
                                contentType:
                                  enum:
                                  - kubevirt
                                  - archive
                                  type: string
                                finalCheckpoint:
                                  type: boolean
                                preallocation:
                                  type: boolean
                                priorityClassName:
                                  type: string
                                pvc:
                                  properties:
                                    accessModes:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      type: string
                                    volumeAttributesClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                serviceAccountName:
                                  type: string
                                source:
                                  properties:
                                    blank:
                                      type: object
                                    gcs:
                                      properties:
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    http:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        checksum:
                                          type: string
                                        extraHeaders:
                                          items:
                                            type: string
                                          type: array
                                        insecureSkipVerify:
                                          type: boolean
                                        secretExtraHeaders:
                                          items:
                                            type: string
                                          type: array
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    imageio:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        diskId:
                                          type: string
                                        insecureSkipVerify:
                                          type: boolean
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - diskId
                                      - url
                                      type: object
                                    pvc:
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    registry:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        imageStream:
                                          type: string
                                        platform:
                                          properties:
                                            architecture:
                                              type: string
                                          type: object
                                        pullMethod:
                                          type: string
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      type: object
                                    s3:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    snapshot:
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    upload:
                                      type: object
                                    vddk:
                                      properties:
                                        backingFile:
                                          type: string
                                        certConfigMap:
                                          type: string
                                        extraArgs:
                                          type: string
                                        initImageURL:
                                          type: string
                                        secretRef:
                                          type: string
                                        thumbprint:
                                          type: string
                                        url:
                                          type: string
                                        uuid:
                                          type: string
                                      type: object
                                  type: object
                                sourceRef:
                                  properties:
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                storage:
                                  properties:
                                    accessModes:
                                      items:
                                        type: string
                                      type: array
                                    dataSource:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                              type: object
                            status:
                              properties:
                                claimName:
                                  type: string
                                conditions:
                                  items:
                                    properties:
                                      lastHeartbeatTime:
                                        format: date-time
                                        type: string
                                      lastTransitionTime:
                                        format: date-time
                                        type: string
                                      message:
                                        type: string
                                      reason:
                                        type: string
                                      status:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                    - status
                                    - type
                                    type: object
                                  type: array
                                phase:
                                  type: string
                                progress:
                                  type: string
                                restartCount:
                                  format: int32
                                  type: integer
                              type: object
                          required:
                          - spec
                          type: object
                      required:
                      - managedDataSource
                      - schedule
                      - template
                      type: object
                    status:
                      properties:
                        commonTemplate:
                          type: boolean
                        conditions:
                          items:
                            properties:
                              lastTransitionTime:
                                format: date-time
                                type: string
                              message:
                                maxLength: 32768
                                type: string
                              observedGeneration:
                                format: int64
                                minimum: 0
                                type: integer
                              reason:
                                maxLength: 1024
                                minLength: 1
                                pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                                type: string
                              status:
                                enum:
                                - "True"
                                - "False"
                                - Unknown
                                type: string
                              type:
                                maxLength: 316
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                                type: string
                            required:
                            - lastTransitionTime
                            - message
                            - reason
                            - status
                            - type
                            type: object
                          type: array
                        modified:
                          type: boolean
                        next:
                          type: string
                        originalSupportedArchitectures:
                          type: string
                      type: object
                  type: object
                type: array
              dataImportSchedule:
                type: string
              goldenImages:
                properties:
                  total:
                    format: int32
                    type: integer
                  unlisted:
                    items:
                      properties:
                        architectures:
                          type: string
                        dataSource:
                          type: string
                        message:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        next:
                          type: string
                        originalSupportedArchitectures:
                          type: string
                        reason:
                          type: string
                        since:
                          format: date-time
                          type: string
                        upToDate:
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  upToDate:
                    format: int32
                    type: integer
                required:
                - total
                - upToDate
                type: object
              infrastructureHighlyAvailable:
                type: boolean
              nodeInfo:
                properties:
                  controlPlaneArchitectures:
                    items:
                      type: string
                    type: array
                  defaultWorkloadArchitecture:
                    type: string
                  workloadsArchitectures:
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                format: int64
                type: integer
              relatedObjects:
                items:
                  properties:
                    apiVersion:
                      type: string
                    fieldPath:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    resourceVersion:
                      type: string
                    uid:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
                x-kubernetes-list-type: atomic
              systemHealthStatus:
                type: string
              versions:
                items:
                  properties:
                    name:
                      type: string
                    version:
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
        x-kubernetes-validations:
        - message: a HyperConverged must be named kubevirt-hyperconverged
          rule: self.metadata.name == 'kubevirt-hyperconverged'
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Available")].status
      name: Available
      type: string
    - jsonPath: .status.conditions[?(@.type=="Progressing")].status
      name: Progressing
      type: string
    - jsonPath: .status.conditions[?(@.type=="Degraded")].status
      name: Degraded
      type: string
    - jsonPath: .status.versions[?(@.name=="operator")].version
      name: Version
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            default:
              certConfig:
                ca:
                  duration: 48h0m0s
                  renewBefore: 24h0m0s
                server:
                  duration: 24h0m0s
                  renewBefore: 12h0m0s
              deployVmConsoleProxy: false
              enableApplicationAwareQuota: false
              enableCommonBootImageImport: true
              featureGates:
                containerPathVolumes: false
                decentralizedLiveMigration: true
                declarativeHotplugVolumes: false
                deployKubeSecondaryDNS: false
                disableMDevConfiguration: false
                downwardMetrics: false
                enableMultiArchBootImageImport: false
                incrementalBackup: false
                objectGraph: false
                persistentReservation: false
                videoConfig: true
              liveMigrationConfig:
                allowAutoConverge: false
                allowPostCopy: false
                completionTimeoutPerGiB: 150
                parallelMigrationsPerCluster: 5
                parallelOutboundMigrationsPerNode: 2
                progressTimeout: 150
              resourceRequirements:
                vmiCPUAllocationRatio: 10
              uninstallStrategy: BlockUninstallIfWorkloadsExist
              virtualMachineOptions:
                disableFreePageReporting: false
                disableSerialConsoleLog: false
            properties:
              CommonInstancetypesDeployment:
                properties:
                  enabled:
                    nullable: true
                    type: boolean
                type: object
              applicationAwareConfig:
                properties:
                  allowApplicationAwareClusterResourceQuota:
                    default: false
                    type: boolean
                  namespaceSelector:
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  vmiCalcConfigName:
                    default: DedicatedVirtualResources
                    enum:
                    - VmiPodUsage
                    - VirtualResources
                    - DedicatedVirtualResources
                    - IgnoreVmiCalculator
                    - GuestEffectiveResources
                    type: string
                type: object
              certConfig:
                default:
                  ca:
                    duration: 48h0m0s
                    renewBefore: 24h0m0s
                  server:
                    duration: 24h0m0s
                    renewBefore: 12h0m0s
                properties:
                  ca:
                    default:
                      duration: 48h0m0s
                      renewBefore: 24h0m0s
                    properties:
                      duration:
                        default: 48h0m0s
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration such as 90s or 1h30m, with hours
                            as the largest unit
                          rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                            && duration(self) >= duration('0s')
                      renewBefore:
                        default: 24h0m0s
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration such as 90s or 1h30m, with hours
                            as the largest unit
                          rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                            && duration(self) >= duration('0s')
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .renewBefore
                      message: must be at least 10m
                      rule: duration(self.renewBefore) >= duration('10m')
                    - fieldPath: .duration
                      message: must be at least renewBefore
                      rule: duration(self.duration) >= duration(self.renewBefore)
                  server:
                    default:
                      duration: 24h0m0s
                      renewBefore: 12h0m0s
                    properties:
                      duration:
                        default: 24h0m0s
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration such as 90s or 1h30m, with hours
                            as the largest unit
                          rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                            && duration(self) >= duration('0s')
                      renewBefore:
                        default: 12h0m0s
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration such as 90s or 1h30m, with hours
                            as the largest unit
                          rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                            && duration(self) >= duration('0s')
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .renewBefore
                      message: must be at least 10m
                      rule: duration(self.renewBefore) >= duration('10m')
                    - fieldPath: .duration
                      message: must be at least renewBefore
                      rule: duration(self.duration) >= duration(self.renewBefore)
                type: object
                x-kubernetes-validations:
                - fieldPath: .ca.duration
                  message: must be at least server.duration
                  rule: duration(self.ca.duration) >= duration(self.server.duration)
              changedBlockTrackingLabelSelectors:
                properties:
                  namespaceLabelSelector:
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  virtualMachineLabelSelector:
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              commonBootImageMirror:
                properties:
                  certConfigMap:
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    type: string
                  pullMethod:
                    enum:
                    - pod
                    - node
                    type: string
                  registry:
                    maxLength: 200
                    type: string
                    x-kubernetes-validations:
                    - message: must be a host with an optional port and path, such
                        as mirror.example:5000/quay, with no scheme and no slash at
                        the end
                      rule: self.matches('^[a-zA-Z0-9]([a-zA-Z0-9.-]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)*$')
                  secretRef:
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    type: string
                required:
                - registry
                type: object
                x-kubernetes-validations:
                - message: 'with pullMethod node, the node''s own credentials and
                    CAs are used: remove secretRef and certConfigMap'
                  rule: self.?pullMethod.orValue('pod') == 'pod' || !has(self.secretRef)
                    && !has(self.certConfigMap)
              commonBootImageNamespace:
                type: string
              commonTemplatesNamespace:
                type: string
              dataImportCronTemplates:
                items:
                  properties:
                    metadata:
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          type: object
                        finalizers:
                          items:
                            type: string
                          type: array
                        labels:
                          additionalProperties:
                            type: string
                          type: object
                        name:
                          type: string
                        namespace:
                          type: string
                      type: object
                    spec:
                      properties:
                        garbageCollect:
                          type: string
                        importsToKeep:
                          format: int32
                          type: integer
                        managedDataSource:
                          type: string
                        retentionPolicy:
                          type: string
                        schedule:
                          type: string
                        serviceAccountName:
                          minLength: 1
                          type: string
                        template:
                          properties:
                            apiVersion:
                              type: string
                            kind:
                              type: string
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                finalizers:
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                                name:
                                  type: string
                                namespace:
                                  type: string
                              type: object
                            spec:
                              properties:
                                checkpoints:
                                  items:
                                    properties:
                                      current:
                                        type: string
                                      previous:
                                        type: string
                                    required:
                                    - current
                                    - previous
                                    type: object
                                  type: array
                                contentType:
                                  enum:
                                  - kubevirt
                                  - archive
                                  type: string
                                finalCheckpoint:
                                  type: boolean
                                preallocation:
                                  type: boolean
                                priorityClassName:
                                  type: string
                                pvc:
                                  properties:
                                    accessModes:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      type: string
                                    volumeAttributesClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                serviceAccountName:
                                  type: string
                                source:
                                  properties:
                                    blank:
                                      type: object
                                    gcs:
                                      properties:
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    http:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        checksum:
                                          type: string
                                        extraHeaders:
                                          items:
                                            type: string
                                          type: array
                                        insecureSkipVerify:
                                          type: boolean
                                        secretExtraHeaders:
                                          items:
                                            type: string
                                          type: array
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    imageio:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        diskId:
                                          type: string
                                        insecureSkipVerify:
                                          type: boolean
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - diskId
                                      - url
                                      type: object
                                    pvc:
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    registry:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        imageStream:
                                          type: string
                                        platform:
                                          properties:
                                            architecture:
                                              type: string
                                          type: object
                                        pullMethod:
                                          type: string
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      type: object
                                    s3:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    snapshot:
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    upload:
                                      type: object
                                    vddk:
                                      properties:
                                        backingFile:
                                          type: string
                                        certConfigMap:
                                          type: string
                                        extraArgs:
                                          type: string
                                        initImageURL:
                                          type: string
                                        secretRef:
                                          type: string
                                        thumbprint:
                                          type: string
                                        url:
                                          type: string
                                        uuid:
                                          type: string
                                      type: object
                                  type: object
                                sourceRef:
                                  properties:
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                storage:
                                  properties:
                                    accessModes:
                                      items:
                                        type: string
                                      type: array
                                    dataSource:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                              type: object
                            status:
                              properties:
                                claimName:
                                  type: string
                                conditions:
                                  items:
                                    properties:
                                      lastHeartbeatTime:
                                        format: date-time
                                        type: string
                                      lastTransitionTime:
                                        format: date-time
                                        type: string
                                      message:
                                        type: string
                                      reason:
                                        type: string
                                      status:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                    - status
                                    - type
                                    type: object
                                  type: array
                                phase:
                                  type: string
                                progress:
                                  type: string
                                restartCount:
                                  format: int32
                                  type: integer
                              type: object
                          required:
                          - spec
                          type: object
                      required:
                      - managedDataSource
                      - schedule
                      - template
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .metadata.annotations
                    message: dataimportcrontemplate.kubevirt.io/enable must be true
                      or false
                    rule: self.?metadata.?annotations[?'dataimportcrontemplate.kubevirt.io/enable'].orValue('true')
                      in ['true', 'True', 'TRUE', 'false', 'False', 'FALSE']
                  - fieldPath: .spec
                    message: a template that is enabled needs a spec
                    rule: has(self.spec) || self.?metadata.?annotations[?'dataimportcrontemplate.kubevirt.io/enable'].orValue('true')
                      in ['false', 'False', 'FALSE']
                maxItems: 1000
                type: array
                x-kubernetes-list-type: atomic
              defaultCPUModel:
                type: string
              defaultRuntimeClass:
                type: string
              deployVmConsoleProxy:
                default: false
                type: boolean
              enableApplicationAwareQuota:
                default: false
                type: boolean
              enableCommonBootImageImport:
                default: true
                type: boolean
              evictionStrategy:
                enum:
                - None
                - LiveMigrate
                - LiveMigrateIfPossible
                - External
                type: string
              featureGates:
                default:
                  containerPathVolumes: false
                  decentralizedLiveMigration: true
                  declarativeHotplugVolumes: false
                  deployKubeSecondaryDNS: false
                  disableMDevConfiguration: false
                  downwardMetrics: false
                  enableMultiArchBootImageImport: false
                  incrementalBackup: false
                  objectGraph: false
                  persistentReservation: false
                  videoConfig: true
                properties:
                  alignCPUs:
                    default: false
                    type: boolean
                  autoResourceLimits:
                    type: boolean
                  containerPathVolumes:
                    default: false
                    type: boolean
                  decentralizedLiveMigration:
                    default: true
                    type: boolean
                  declarativeHotplugVolumes:
                    default: false
                    type: boolean
                  deployKubeSecondaryDNS:
                    default: false
                    type: boolean
                  deployKubevirtIpamController:
                    type: boolean
                  deployTektonTaskResources:
                    type: boolean
                  deployVmConsoleProxy:
                    type: boolean
                  disableMDevConfiguration:
                    default: false
                    type: boolean
                  downwardMetrics:
                    default: false
                    type: boolean
                  enableApplicationAwareQuota:
                    type: boolean
                  enableCommonBootImageImport:
                    type: boolean
                  enableManagedTenantQuota:
                    type: boolean
                  enableMultiArchBootImageImport:
                    default: false
                    type: boolean
                  incrementalBackup:
                    default: false
                    type: boolean
                  nonRoot:
                    type: boolean
                  objectGraph:
                    default: false
                    type: boolean
                  persistentReservation:
                    default: false
                    type: boolean
                  primaryUserDefinedNetworkBinding:
                    type: boolean
                  videoConfig:
                    default: true
                    type: boolean
                  withHostPassthroughCPU:
                    type: boolean
                type: object
              filesystemOverhead:
                properties:
                  global:
                    pattern: ^(0(?:\.\d{1,3})?|1)$
                    type: string
                  storageClass:
                    additionalProperties:
                      pattern: ^(0(?:\.\d{1,3})?|1)$
                      type: string
                    type: object
                type: object
              higherWorkloadDensity:
                default:
                  memoryOvercommitPercentage: 100
                properties:
                  memoryOvercommitPercentage:
                    default: 100
                    minimum: 10
                    type: integer
                type: object
              hypervisors:
                items:
                  properties:
                    name:
                      enum:
                      - kvm
                      - hyperv-direct
                      type: string
                  type: object
                maxItems: 1
                type: array
                x-kubernetes-list-type: atomic
              infra:
                properties:
                  nodePlacement:
                    properties:
                      affinity:
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - preference
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - nodeSelectorTerms
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                        type: object
                      nodeSelector:
                        additionalProperties:
                          type: string
                        type: object
                      tolerations:
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              format: int64
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                    type: object
                type: object
              instancetypeConfig:
                properties:
                  referencePolicy:
                    enum:
                    - reference
                    - expand
                    - expandAll
                    nullable: true
                    type: string
                type: object
              ksmConfiguration:
                properties:
                  nodeLabelSelector:
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              kubeMacPoolConfiguration:
                properties:
                  rangeEnd:
                    pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                    type: string
                  rangeStart:
                    pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set both rangeStart and rangeEnd, or neither
                  rule: has(self.rangeStart) == has(self.rangeEnd)
              kubeSecondaryDNSNameServerIP:
                type: string
              liveMigrationConfig:
                default:
                  allowAutoConverge: false
                  allowPostCopy: false
                  completionTimeoutPerGiB: 150
                  parallelMigrationsPerCluster: 5
                  parallelOutboundMigrationsPerNode: 2
                  progressTimeout: 150
                properties:
                  allowAutoConverge:
                    default: false
                    type: boolean
                  allowPostCopy:
                    default: false
                    type: boolean
                  allowWorkloadDisruption:
                    type: boolean
                  bandwidthPerMigration:
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    type: string
                  completionTimeoutPerGiB:
                    default: 150
                    format: int64
                    type: integer
                  network:
                    type: string
                  parallelMigrationsPerCluster:
                    default: 5
                    format: int32
                    type: integer
                  parallelOutboundMigrationsPerNode:
                    default: 2
                    format: int32
                    type: integer
                  progressTimeout:
                    default: 150
                    format: int64
                    type: integer
                type: object
              liveUpdateConfiguration:
                properties:
                  maxCpuSockets:
                    format: int32
                    type: integer
                  maxGuest:
                    anyOf:
                    - type: integer
                    - type: string
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  maxHotplugRatio:
                    format: int32
                    type: integer
                type: object
              localStorageClassName:
                type: string
              logVerbosityConfig:
                properties:
                  cdi:
                    format: int32
                    type: integer
                  kubevirt:
                    properties:
                      nodeVerbosity:
                        additionalProperties:
                          type: integer
                        type: object
                      virtAPI:
                        type: integer
                      virtController:
                        type: integer
                      virtHandler:
                        type: integer
                      virtLauncher:
                        type: integer
                      virtOperator:
                        type: integer
                      virtSynchronizationController:
                        type: integer
                    type: object
                type: object
              mediatedDevicesConfiguration:
                properties:
                  mediatedDeviceTypes:
                    items:
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  mediatedDevicesTypes:
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  nodeMediatedDeviceTypes:
                    items:
                      properties:
                        mediatedDeviceTypes:
                          items:
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                        mediatedDevicesTypes:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        nodeSelector:
                          additionalProperties:
                            type: string
                          type: object
                      required:
                      - nodeSelector
                      type: object
                      x-kubernetes-validations:
                      - message: mediatedDeviceTypes must list at least one type
                        rule: (has(self.mediatedDeviceTypes) && size(self.mediatedDeviceTypes)
                          > 0) || (has(self.mediatedDevicesTypes) && size(self.mediatedDevicesTypes)
                          > 0)
                      - fieldPath: .mediatedDevicesTypes
                        message: 'differs from mediatedDeviceTypes: remove it'
                        rule: '!has(self.mediatedDeviceTypes) || !has(self.mediatedDevicesTypes)
                          || size(self.mediatedDeviceTypes) == 0 || size(self.mediatedDevicesTypes)
                          == 0 || self.mediatedDeviceTypes == self.mediatedDevicesTypes'
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-validations:
                - message: mediatedDeviceTypes must list at least one type
                  rule: (has(self.mediatedDeviceTypes) && size(self.mediatedDeviceTypes)
                    > 0) || (has(self.mediatedDevicesTypes) && size(self.mediatedDevicesTypes)
                    > 0)
                - fieldPath: .mediatedDevicesTypes
                  message: 'differs from mediatedDeviceTypes: remove it'
                  rule: '!has(self.mediatedDeviceTypes) || !has(self.mediatedDevicesTypes)
                    || size(self.mediatedDeviceTypes) == 0 || size(self.mediatedDevicesTypes)
                    == 0 || self.mediatedDeviceTypes == self.mediatedDevicesTypes'
              networkBinding:
                additionalProperties:
                  properties:
                    computeResourceOverhead:
                      properties:
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          type: object
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          type: object
                      type: object
                    domainAttachmentType:
                      type: string
                    downwardAPI:
                      type: string
                    migration:
                      properties:
                        method:
                          type: string
                      type: object
                    networkAttachmentDefinition:
                      type: string
                    sidecarImage:
                      type: string
                  type: object
                type: object
              obsoleteCPUs:
                properties:
                  cpuModels:
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                  minCPUModel:
                    type: string
                type: object
              overrides:
                properties:
                  aaq:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  cdi:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  fileRestore:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  kubevirt:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  migController:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  networkAddons:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  ssp:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              permittedHostDevices:
                properties:
                  mediatedDevices:
                    items:
                      properties:
                        disabled:
                          type: boolean
                        externalResourceProvider:
                          type: boolean
                        mdevNameSelector:
                          type: string
                        resourceName:
                          type: string
                      required:
                      - mdevNameSelector
                      - resourceName
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - mdevNameSelector
                    x-kubernetes-list-type: map
                  pciHostDevices:
                    items:
                      properties:
                        disabled:
                          type: boolean
                        externalResourceProvider:
                          type: boolean
                        pciDeviceSelector:
                          type: string
                        resourceName:
                          type: string
                      required:
                      - pciDeviceSelector
                      - resourceName
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - pciDeviceSelector
                    x-kubernetes-list-type: map
                  usbHostDevices:
                    items:
                      properties:
                        disabled:
                          type: boolean
                        externalResourceProvider:
                          type: boolean
                        resourceName:
                          type: string
                        selectors:
                          items:
                            properties:
                              product:
                                type: string
                              vendor:
                                type: string
                            required:
                            - product
                            - vendor
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - resourceName
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - resourceName
                    x-kubernetes-list-type: map
                type: object
              resourceRequirements:
                default:
                  vmiCPUAllocationRatio: 10
                properties:
                  autoCPULimitNamespaceLabelSelector:
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  storageWorkloads:
                    properties:
                      claims:
                        items:
                          properties:
                            name:
                              type: string
                            request:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        type: object
                    type: object
                  vmiCPUAllocationRatio:
                    default: 10
                    minimum: 1
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: vmiCPUAllocationRatio must be at least 1
                  rule: '!has(self.vmiCPUAllocationRatio) || self.vmiCPUAllocationRatio
                    >= 1'
              roleAggregationStrategy:
                enum:
                - AggregateToDefault
                - Manual
                type: string
              scratchSpaceStorageClass:
                type: string
              storageImport:
                properties:
                  insecureRegistries:
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                type: object
              tektonPipelinesNamespace:
                type: string
              tektonTasksNamespace:
                type: string
              tlsSecurityProfile:
                properties:
                  custom:
                    nullable: true
                    properties:
                      ciphers:
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      minTLSVersion:
                        enum:
                        - VersionTLS10
                        - VersionTLS11
                        - VersionTLS12
                        - VersionTLS13
                        type: string
                    type: object
                  intermediate:
                    nullable: true
                    type: object
                  modern:
                    nullable: true
                    type: object
                  old:
                    nullable: true
                    type: object
                  type:
                    enum:
                    - Old
                    - Intermediate
                    - Modern
                    - Custom
                    type: string
                type: object
                x-kubernetes-validations:
                - fieldPath: .custom
                  message: is required when the type is Custom
                  rule: '!has(self.type) || self.type != ''Custom'' || has(self.custom)'
                - fieldPath: .custom.minTLSVersion
                  message: is required
                  rule: '!has(self.custom) || has(self.custom.minTLSVersion)'
                - fieldPath: .custom.ciphers
                  message: the ciphers of TLS 1.3 cannot be chosen
                  rule: self.?custom.?minTLSVersion.orValue('') != 'VersionTLS13'
                    || size(self.custom.?ciphers.orValue([])) == 0
                - fieldPath: .custom.ciphers
                  message: HTTP/2 needs ECDHE-RSA-AES128-GCM-SHA256 or ECDHE-ECDSA-AES128-GCM-SHA256
                  rule: self.?custom.?minTLSVersion.orValue('VersionTLS13') == 'VersionTLS13'
                    || has(self.custom.ciphers) && ('ECDHE-RSA-AES128-GCM-SHA256'
                    in self.custom.ciphers || 'ECDHE-ECDSA-AES128-GCM-SHA256' in self.custom.ciphers)
              tuningPolicy:
                enum:
                - annotation
                - highBurst
                type: string
              uninstallStrategy:
                default: BlockUninstallIfWorkloadsExist
                enum:
                - RemoveWorkloads
                - BlockUninstallIfWorkloadsExist
                type: string
              vddkInitImage:
                type: string
              virtualMachineOptions:
                default:
                  disableFreePageReporting: false
                  disableSerialConsoleLog: false
                properties:
                  disableFreePageReporting:
                    default: false
                    type: boolean
                  disableSerialConsoleLog:
                    default: false
                    type: boolean
                type: object
              vmStateStorageClass:
                type: string
              workloadUpdateStrategy:
                default:
                  batchEvictionInterval: 1m0s
                  batchEvictionSize: 10
                  workloadUpdateMethods:
                  - LiveMigrate
                properties:
                  batchEvictionInterval:
                    default: 1m0s
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration such as 90s or 1h30m, with hours
                        as the largest unit
                      rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$') &&
                        duration(self) >= duration('0s')
                  batchEvictionSize:
                    default: 10
                    type: integer
                  workloadUpdateMethods:
                    default:
                    - LiveMigrate
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - workloadUpdateMethods
                type: object
              workloads:
                properties:
                  nodePlacement:
                    properties:
                      affinity:
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - preference
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - nodeSelectorTerms
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                        type: object
                      nodeSelector:
                        additionalProperties:
                          type: string
                        type: object
                      tolerations:
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              format: int64
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                    type: object
                type: object
            type: object
          status:
            default:
              observedGeneration: -1
            properties:
              components:
                items:
                  properties:
                    gracePeriodSeconds:
                      format: int64
                      type: integer
                    message:
                      type: string
                    name:
                      type: string
                    next:
                      type: string
                    pausedUntil:
                      format: date-time
                      type: string
                    progressingSince:
                      format: date-time
                      type: string
                    reason:
                      type: string
                    state:
                      enum:
                      - Healthy
                      - Progressing
                      - Degraded
                      - Unavailable
                      - NotInstalled
                      - Unmanaged
                      - Deleting
                      - Deleted
                      - Paused
                      type: string
                    unavailableSince:
                      format: date-time
                      type: string
                    version:
                      type: string
                  required:
                  - name
                  - state
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              dataImportCronTemplates:
                items:
                  properties:
                    metadata:
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          type: object
                        finalizers:
                          items:
                            type: string
                          type: array
                        labels:
                          additionalProperties:
                            type: string
                          type: object
                        name:
                          type: string
                        namespace:
                          type: string
                      type: object
                    spec:
                      properties:
                        garbageCollect:
                          type: string
                        importsToKeep:
                          format: int32
                          type: integer
                        managedDataSource:
                          type: string
                        retentionPolicy:
                          type: string
                        schedule:
                          type: string
                        serviceAccountName:
                          minLength: 1
                          type: string
                        template:
                          properties:
                            apiVersion:
                              type: string
                            kind:
                              type: string
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                finalizers:
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                                name:
                                  type: string
                                namespace:
                                  type: string
                              type: object
                            spec:
                              properties:
                                checkpoints:
                                  items:
                                    properties:
                                      current:
                                        type: string
                                      previous:
                                        type: string
                                    required:
                                    - current
                                    - previous
                                    type: object
                                  type: array
                                contentType:
                                  enum:
                                  - kubevirt
                                  - archive
                                  type: string
                                finalCheckpoint:
                                  type: boolean
                                preallocation:
                                  type: boolean
                                priorityClassName:
                                  type: string
                                pvc:
                                  properties:
                                    accessModes:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      type: string
                                    volumeAttributesClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                serviceAccountName:
                                  type: string
                                source:
                                  properties:
                                    blank:
                                      type: object
                                    gcs:
                                      properties:
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    http:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        checksum:
                                          type: string
                                        extraHeaders:
                                          items:
                                            type: string
                                          type: array
                                        insecureSkipVerify:
                                          type: boolean
                                        secretExtraHeaders:
                                          items:
                                            type: string
                                          type: array
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    imageio:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        diskId:
                                          type: string
                                        insecureSkipVerify:
                                          type: boolean
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - diskId
                                      - url
                                      type: object
                                    pvc:
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    registry:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        imageStream:
                                          type: string
                                        platform:
                                          properties:
                                            architecture:
                                              type: string
                                          type: object
                                        pullMethod:
                                          type: string
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      type: object
                                    s3:
                                      properties:
                                        certConfigMap:
                                          type: string
                                        secretRef:
                                          type: string
                                        url:
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    snapshot:
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    upload:
                                      type: object
                                    vddk:
                                      properties:
                                        backingFile:
                                          type: string
                                        certConfigMap:
                                          type: string
                                        extraArgs:
                                          type: string
                                        initImageURL:
                                          type: string
                                        secretRef:
                                          type: string
                                        thumbprint:
                                          type: string
                                        url:
                                          type: string
                                        uuid:
                                          type: string
                                      type: object
                                  type: object
                                sourceRef:
                                  properties:
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                storage:
                                  properties:
                                    accessModes:
                                      items:
                                        type: string
                                      type: array
                                    dataSource:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      properties:
                                        apiGroup:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    selector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      type: string
                                    volumeMode:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                              type: object
                            status:
                              properties:
                                claimName:
                                  type: string
                                conditions:
                                  items:
                                    properties:
                                      lastHeartbeatTime:
                                        format: date-time
                                        type: string
                                      lastTransitionTime:
                                        format: date-time
                                        type: string
                                      message:
                                        type: string
                                      reason:
                                        type: string
                                      status:
                                        type: string
                                      type:
                                        type: string
                                    required:
                                    - status
                                    - type
                                    type: object
                                  type: array
                                phase:
                                  type: string
                                progress:
                                  type: string
                                restartCount:
                                  format: int32
                                  type: integer
                              type: object
                          required:
                          - spec
                          type: object
                      required:
                      - managedDataSource
                      - schedule
                      - template
                      type: object
                    status:
                      properties:
                        commonTemplate:
                          type: boolean
                        conditions:
                          items:
                            properties:
                              lastTransitionTime:
                                format: date-time
                                type: string
                              message:
                                maxLength: 32768
                                type: string
                              observedGeneration:
                                format: int64
                                minimum: 0
                                type: integer
                              reason:
                                maxLength: 1024
                                minLength: 1
                                pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                                type: string
                              status:
                                enum:
                                - "True"
                                - "False"
                                - Unknown
                                type: string
                              type:
                                maxLength: 316
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                                type: string
                            required:
                            - lastTransitionTime
                            - message
                            - reason
                            - status
                            - type
                            type: object
                          type: array
                        modified:
                          type: boolean
                        next:
                          type: string
                        originalSupportedArchitectures:
                          type: string
                      type: object
                  type: object
                type: array
              dataImportSchedule:
                type: string
              goldenImages:
                properties:
                  total:
                    format: int32
                    type: integer
                  unlisted:
                    items:
                      properties:
                        architectures:
                          type: string
                        dataSource:
                          type: string
                        message:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        next:
                          type: string
                        originalSupportedArchitectures:
                          type: string
                        reason:
                          type: string
                        since:
                          format: date-time
                          type: string
                        upToDate:
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  upToDate:
                    format: int32
                    type: integer
                required:
                - total
                - upToDate
                type: object
              infrastructureHighlyAvailable:
                type: boolean
              nodeInfo:
                properties:
                  controlPlaneArchitectures:
                    items:
                      type: string
                    type: array
                  defaultWorkloadArchitecture:
                    type: string
                  workloadsArchitectures:
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                format: int64
                type: integer
              relatedObjects:
                items:
                  properties:
                    apiVersion:
                      type: string
                    fieldPath:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    resourceVersion:
                      type: string
                    uid:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
                x-kubernetes-list-type: atomic
              systemHealthStatus:
                type: string
              versions:
                items:
                  properties:
                    name:
                      type: string
                    version:
                      type: string
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        type: object
        x-kubernetes-validations:
        - message: a HyperConverged must be named kubevirt-hyperconverged
          rule: self.metadata.name == 'kubevirt-hyperconverged'
    served: true
    storage: false
    subresources:
      status: {}
