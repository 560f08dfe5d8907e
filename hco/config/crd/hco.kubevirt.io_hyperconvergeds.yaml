---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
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
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          HyperConverged describes a whole virtualization stack. From it the operator derives the resources
          of the components: SSP, CDI and, where they are installed, KubeVirt and NetworkAddonsConfig.
          It must be named kubevirt-hyperconverged, and be in the operator's namespace.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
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
            description: |-
              Spec is the wanted stack; an empty one gives a working default. Each field says where it
              lands, as a path under the spec of a component's resource.
            properties:
              CommonInstancetypesDeployment:
                description: |-
                  CommonInstancetypesDeployment controls the stock instance types and preferences. Its key does start
                  with a capital. It lands in KubeVirt's configuration.commonInstancetypesDeployment.
                properties:
                  enabled:
                    description: Enabled says whether KubeVirt installs them. When
                      it is unset, KubeVirt does.
                    nullable: true
                    type: boolean
                type: object
              applicationAwareConfig:
                description: |-
                  ApplicationAwareConfig configures the application-aware quota operator, which Keelson
                  does not manage. It is stored, and has no effect.
                properties:
                  allowApplicationAwareClusterResourceQuota:
                    default: false
                    description: AllowApplicationAwareClusterResourceQuota allows
                      quotas that span namespaces.
                    type: boolean
                  namespaceSelector:
                    description: NamespaceSelector picks the namespaces in which quotas
                      are enforced.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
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
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  vmiCalcConfigName:
                    default: DedicatedVirtualResources
                    description: VMICalcConfigName says how a virtual machine is counted
                      against a quota.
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
                description: |-
                  CertConfig sets the lifetimes of the components' self-signed certificates. It lands in certConfig of CDI,
                  certificateRotateStrategy.selfSigned of KubeVirt, and selfSignConfiguration of NetworkAddonsConfig.
                properties:
                  ca:
                    default:
                      duration: 48h0m0s
                      renewBefore: 24h0m0s
                    description: CA applies to the signing certificates.
                    properties:
                      duration:
                        default: 48h0m0s
                        description: Duration is how long a certificate is valid.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration such as 90s or 1h30m, with hours
                            as the largest unit
                          rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                            && duration(self) >= duration('0s')
                      renewBefore:
                        default: 24h0m0s
                        description: RenewBefore is how long before its expiry a certificate
                          is replaced.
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
                    description: Server applies to the serving certificates.
                    properties:
                      duration:
                        default: 24h0m0s
                        description: Duration is how long a certificate is valid.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration such as 90s or 1h30m, with hours
                            as the largest unit
                          rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$')
                            && duration(self) >= duration('0s')
                      renewBefore:
                        default: 12h0m0s
                        description: RenewBefore is how long before its expiry a certificate
                          is replaced.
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
                description: |-
                  ChangedBlockTrackingLabelSelectors picks the virtual machines whose disk changes are tracked for
                  incremental backups. It lands in KubeVirt's configuration.changedBlockTrackingLabelSelectors.
                properties:
                  namespaceLabelSelector:
                    description: NamespaceLabelSelector picks all virtual machines
                      in the matching namespaces.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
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
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  virtualMachineLabelSelector:
                    description: VirtualMachineLabelSelector picks virtual machines
                      by their own labels.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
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
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              commonBootImageNamespace:
                description: |-
                  CommonBootImageNamespace is where the built-in golden images are imported, in place of
                  kubevirt-os-images. It does not move one that dataImportCronTemplates overrides.
                type: string
              commonTemplatesNamespace:
                description: |-
                  CommonTemplatesNamespace is where the virtual machine templates go; unset means openshift.
                  It lands in SSP's commonTemplates.namespace.
                type: string
              dataImportCronTemplates:
                description: |-
                  DataImportCronTemplates adds golden images to SSP's commonTemplates.dataImportCronTemplates.
                  An entry named like a built-in image overrides it.
                items:
                  description: DataImportCronTemplate describes the DataImportCron
                    of one golden image.
                  properties:
                    metadata:
                      description: |-
                        Metadata is that of the cron. A name is needed. The annotation
                        dataimportcrontemplate.kubevirt.io/enable: "false" turns the image off.
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations are set on the object.
                          type: object
                        finalizers:
                          description: Finalizers are accepted, and not set on the
                            object.
                          items:
                            type: string
                          type: array
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels are set on the object.
                          type: object
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is where the object is created.
                          type: string
                      type: object
                    spec:
                      description: Spec is that of the cron. An entry that only turns
                        an image off needs none.
                      properties:
                        garbageCollect:
                          description: GarbageCollect is Outdated, which is assumed,
                            to delete old imports, or Never to keep them all.
                          type: string
                        importsToKeep:
                          description: ImportsToKeep is how many imports garbage collection
                            spares, counting the current one. Unset means 3.
                          format: int32
                          type: integer
                        managedDataSource:
                          description: ManagedDataSource names the DataSource, in
                            the cron's namespace, that follows the latest import.
                          type: string
                        retentionPolicy:
                          description: |-
                            RetentionPolicy says what outlives the cron: All, which is assumed, or None to delete
                            the imports and the DataSource with it.
                          type: string
                        schedule:
                          description: Schedule is a cron expression for when to look
                            for a new version. Empty means never.
                          type: string
                        serviceAccountName:
                          description: ServiceAccountName is the account that must
                            be allowed to clone a source PVC. Unset means default.
                          minLength: 1
                          type: string
                        template:
                          description: Template is the DataVolume that each import
                            is made from. Its source is a registry or a PVC.
                          properties:
                            apiVersion:
                              description: |-
                                APIVersion defines the versioned schema of this representation of an object.
                                Servers should convert recognized schemas to the latest internal value, and
                                may reject unrecognized values.
                                More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
                              type: string
                            kind:
                              description: |-
                                Kind is a string value representing the REST resource this object represents.
                                Servers may infer this from the endpoint the client submits requests to.
                                Cannot be updated.
                                In CamelCase.
                                More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                              type: string
                            metadata:
                              description: Metadata holds labels and annotations for
                                each DataVolume. The cron picks its name and namespace.
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  description: Annotations are set on the object.
                                  type: object
                                finalizers:
                                  description: Finalizers are accepted, and not set
                                    on the object.
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  description: Labels are set on the object.
                                  type: object
                                name:
                                  description: Name is the object's name.
                                  type: string
                                namespace:
                                  description: Namespace is where the object is created.
                                  type: string
                              type: object
                            spec:
                              description: Spec is the claim and the origin of its
                                data.
                              properties:
                                checkpoints:
                                  description: Checkpoints are the steps of an import
                                    in stages, each of which copies what changed since
                                    the last.
                                  items:
                                    description: DataVolumeCheckpoint is one step
                                      of an import in stages.
                                    properties:
                                      current:
                                        description: Current identifies the source's
                                          snapshot to catch up with.
                                        type: string
                                      previous:
                                        description: Previous identifies the source's
                                          snapshot that is already copied. It is empty
                                          in the first step.
                                        type: string
                                    required:
                                    - current
                                    - previous
                                    type: object
                                  type: array
                                contentType:
                                  description: ContentType is kubevirt for a disk
                                    image, which is assumed, or archive for a tar
                                    file to unpack.
                                  enum:
                                  - kubevirt
                                  - archive
                                  type: string
                                finalCheckpoint:
                                  description: FinalCheckpoint says that no checkpoint
                                    will follow, so that the import can end.
                                  type: boolean
                                preallocation:
                                  description: Preallocation makes the disk take up
                                    its full size at once.
                                  type: boolean
                                priorityClassName:
                                  description: PriorityClassName is the PriorityClass
                                    of the pod that moves the data.
                                  type: string
                                pvc:
                                  description: PVC is the complete spec of the claim,
                                    used as it is. Set this or storage.
                                  properties:
                                    accessModes:
                                      description: |-
                                        accessModes contains the desired access modes the volume should have.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      description: |-
                                        dataSource field can be used to specify either:
                                        * An existing VolumeSnapshot object (snapshot.storage.k8s.io/VolumeSnapshot)
                                        * An existing PVC (PersistentVolumeClaim)
                                        If the provisioner or an external controller can support the specified data source,
                                        it will create a new volume based on the contents of the specified data source.
                                        dataSource contents will be copied to dataSourceRef, and dataSourceRef contents will be
                                        copied to dataSource when dataSourceRef.namespace is not specified.
                                        If the namespace is specified, then dataSourceRef will not be copied to dataSource.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      description: |-
                                        dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                        volume is desired. This may be any object from a non-empty API group (non
                                        core object) or a PersistentVolumeClaim object.
                                        When this field is specified, volume binding will only succeed if the type of
                                        the specified object matches some installed volume populator or dynamic
                                        provisioner.
                                        This field will replace the functionality of the dataSource field and as such
                                        if both fields are non-empty, they must have the same value. For backwards
                                        compatibility, when namespace isn't specified in dataSourceRef,
                                        both fields (dataSource and dataSourceRef) will be set to the same
                                        value automatically if one of them is empty and the other is non-empty.
                                        When namespace is specified in dataSourceRef,
                                        dataSource isn't set to the same value and must be empty.
                                        There are three important differences between dataSource and dataSourceRef:
                                        * While dataSource only allows two specific types of objects, dataSourceRef
                                          allows any non-core object, as well as PersistentVolumeClaim objects.
                                        * While dataSource ignores disallowed values (dropping them), dataSourceRef
                                          preserves all values, and generates an error if a disallowed value is
                                          specified.
                                        * While dataSource only allows local objects, dataSourceRef allows objects
                                          in any namespaces.
                                        (Alpha) Using the namespace field of dataSourceRef requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace is the namespace of resource being referenced
                                            Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                            (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      description: |-
                                        resources represents the minimum resources the volume should have.
                                        Users are allowed to specify resource requirements
                                        that are lower than previous value but must still be higher than capacity recorded in the
                                        status field of the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#resources
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Limits describes the maximum amount of compute resources allowed.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Requests describes the minimum amount of compute resources required.
                                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                      type: object
                                    selector:
                                      description: selector is a label query over
                                        volumes to consider for binding.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      description: |-
                                        storageClassName is the name of the StorageClass required by the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                      type: string
                                    volumeAttributesClassName:
                                      description: |-
                                        volumeAttributesClassName may be used to set the VolumeAttributesClass used by this claim.
                                        If specified, the CSI driver will create or update the volume with the attributes defined
                                        in the corresponding VolumeAttributesClass. This has a different purpose than storageClassName,
                                        it can be changed after the claim is created. An empty string or nil value indicates that no
                                        VolumeAttributesClass will be applied to the claim. If the claim enters an Infeasible error state,
                                        this field can be reset to its previous value (including nil) to cancel the modification.
                                        If the resource referred to by volumeAttributesClass does not exist, this PersistentVolumeClaim will be
                                        set to a Pending state, as reflected by the modifyVolumeStatus field, until such as a resource
                                        exists.
                                        More info: https://kubernetes.io/docs/concepts/storage/volume-attributes-classes/
                                      type: string
                                    volumeMode:
                                      description: |-
                                        volumeMode defines what type of volume is required by the claim.
                                        Value of Filesystem is implied when not included in claim spec.
                                      type: string
                                    volumeName:
                                      description: volumeName is the binding reference
                                        to the PersistentVolume backing this claim.
                                      type: string
                                  type: object
                                serviceAccountName:
                                  description: ServiceAccountName is the ServiceAccount
                                    of the pod that moves the data.
                                  type: string
                                source:
                                  description: Source is where the data comes from.
                                    Set exactly one of its fields.
                                  properties:
                                    blank:
                                      description: Blank, an empty object, makes an
                                        empty disk.
                                      type: object
                                    gcs:
                                      description: GCS downloads an image from Google
                                        Cloud Storage.
                                      properties:
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            a service account's key.
                                          type: string
                                        url:
                                          description: URL is the address of the object.
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    http:
                                      description: HTTP downloads an image from a
                                        web server.
                                      properties:
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        checksum:
                                          description: Checksum, written as algorithm:hash,
                                            fails the import unless the download matches
                                            it.
                                          type: string
                                        extraHeaders:
                                          description: 'ExtraHeaders are sent with
                                            each request, each written as "Name: value".'
                                          items:
                                            type: string
                                          type: array
                                        insecureSkipVerify:
                                          description: InsecureSkipVerify accepts
                                            any certificate from the server.
                                          type: boolean
                                        secretExtraHeaders:
                                          description: SecretExtraHeaders names Secrets
                                            that hold further headers.
                                          items:
                                            type: string
                                          type: array
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the user name and password.
                                          type: string
                                        url:
                                          description: URL is the http or https address
                                            of the image.
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    imageio:
                                      description: ImageIO copies a disk from oVirt.
                                      properties:
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        diskId:
                                          description: DiskID identifies the disk.
                                          type: string
                                        insecureSkipVerify:
                                          description: InsecureSkipVerify accepts
                                            any certificate from the engine.
                                          type: boolean
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the credentials for the engine.
                                          type: string
                                        url:
                                          description: URL is the address of the oVirt
                                            engine's API.
                                          type: string
                                      required:
                                      - diskId
                                      - url
                                      type: object
                                    pvc:
                                      description: PVC clones a PersistentVolumeClaim.
                                      properties:
                                        name:
                                          description: Name is that of the object.
                                          type: string
                                        namespace:
                                          description: Namespace is that of the object.
                                            Empty means that of the object that points
                                            to it.
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    registry:
                                      description: Registry takes the disk out of
                                        a container image.
                                      properties:
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        imageStream:
                                          description: ImageStream is an OpenShift
                                            image stream, written as name or name:tag.
                                            Set this or url.
                                          type: string
                                        platform:
                                          description: Platform picks one variant
                                            of a multi-platform image.
                                          properties:
                                            architecture:
                                              description: Architecture is a CPU architecture,
                                                such as amd64 or arm64.
                                              type: string
                                          type: object
                                        pullMethod:
                                          description: PullMethod is pod, which is
                                            assumed, or node to pull with the node's
                                            runtime and credentials.
                                          type: string
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the credentials for the registry.
                                          type: string
                                        url:
                                          description: URL is the image, starting
                                            with docker:// or oci-archive://. Set
                                            this or imageStream.
                                          type: string
                                      type: object
                                    s3:
                                      description: S3 downloads an image from an S3
                                        bucket.
                                      properties:
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the access key.
                                          type: string
                                        url:
                                          description: URL is the address of the object.
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    snapshot:
                                      description: Snapshot restores a VolumeSnapshot.
                                      properties:
                                        name:
                                          description: Name is that of the object.
                                          type: string
                                        namespace:
                                          description: Namespace is that of the object.
                                            Empty means that of the object that points
                                            to it.
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    upload:
                                      description: Upload, an empty object, waits
                                        for a client to send the image.
                                      type: object
                                    vddk:
                                      description: VDDK copies a disk from VMware.
                                      properties:
                                        backingFile:
                                          description: BackingFile is the path of
                                            the disk in its datastore.
                                          type: string
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        extraArgs:
                                          description: ExtraArgs names a ConfigMap
                                            with further settings for that library.
                                          type: string
                                        initImageURL:
                                          description: InitImageURL is a container
                                            image that supplies VMware's VDDK library.
                                          type: string
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the credentials for the host.
                                          type: string
                                        thumbprint:
                                          description: Thumbprint is the fingerprint
                                            that the host's certificate must have.
                                          type: string
                                        url:
                                          description: URL is the address of the vCenter
                                            or ESXi host.
                                          type: string
                                        uuid:
                                          description: UUID identifies the virtual
                                            machine that has the disk.
                                          type: string
                                      type: object
                                  type: object
                                sourceRef:
                                  description: SourceRef takes the data from whatever
                                    a DataSource points to, in place of source.
                                  properties:
                                    kind:
                                      description: Kind is always DataSource.
                                      type: string
                                    name:
                                      description: Name is that of the DataSource.
                                      type: string
                                    namespace:
                                      description: Namespace is that of the DataSource.
                                        When unset, it is the DataVolume's.
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                storage:
                                  description: Storage describes the claim, and leaves
                                    it to CDI to fill the gaps. Set this or pvc.
                                  properties:
                                    accessModes:
                                      description: AccessModes are the ways in which
                                        the volume can be mounted. When unset, the
                                        storage class decides.
                                      items:
                                        type: string
                                      type: array
                                    dataSource:
                                      description: DataSource is a snapshot or claim
                                        that Kubernetes, not CDI, fills the volume
                                        from.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      description: DataSourceRef is an object that
                                        a volume populator, not CDI, fills the volume
                                        from.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace is the namespace of resource being referenced
                                            Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                            (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      description: Resources gives the size of the
                                        disk. A clone may leave it out.
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Limits describes the maximum amount of compute resources allowed.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Requests describes the minimum amount of compute resources required.
                                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                      type: object
                                    selector:
                                      description: Selector keeps the claim to PersistentVolumes
                                        with matching labels.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      description: StorageClassName is the claim's
                                        storage class. Unset means the default class,
                                        and empty means none.
                                      type: string
                                    volumeMode:
                                      description: VolumeMode is Filesystem or Block.
                                        When unset, the storage class decides.
                                      type: string
                                    volumeName:
                                      description: VolumeName binds the claim to one
                                        PersistentVolume.
                                      type: string
                                  type: object
                              type: object
                            status:
                              description: Status is ignored.
                              properties:
                                claimName:
                                  description: ClaimName is the name of the PersistentVolumeClaim.
                                  type: string
                                conditions:
                                  description: Conditions are Bound, for the claim;
                                    Running, for the transfer; and Ready.
                                  items:
                                    description: Condition is one aspect of a resource's
                                      state, in the form that the SSP and CDI kinds
                                      use.
                                    properties:
                                      lastHeartbeatTime:
                                        description: |-
                                          LastHeartbeatTime is when the status, reason or message last changed.
                                          It stands still at rest, so it is no sign of life.
                                        format: date-time
                                        type: string
                                      lastTransitionTime:
                                        description: LastTransitionTime is when the
                                          status last changed.
                                        format: date-time
                                        type: string
                                      message:
                                        description: Message gives the cause for people.
                                        type: string
                                      reason:
                                        description: Reason gives the cause in one
                                          word, for programs.
                                        type: string
                                      status:
                                        description: Status is True, False or Unknown.
                                        type: string
                                      type:
                                        description: Type names the aspect, such as
                                          Available.
                                        type: string
                                    required:
                                    - status
                                    - type
                                    type: object
                                  type: array
                                phase:
                                  description: Phase is the current step. Succeeded
                                    means that the volume is ready for use.
                                  type: string
                                progress:
                                  description: Progress is the share of the data that
                                    has been copied, such as 42.0%, or N/A.
                                  type: string
                                restartCount:
                                  description: RestartCount is how often the pod that
                                    moves the data has restarted.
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
                description: |-
                  DefaultCPUModel is the CPU model of virtual machines that name none.
                  It lands in KubeVirt's configuration.cpuModel.
                type: string
              defaultRuntimeClass:
                description: |-
                  DefaultRuntimeClass is the RuntimeClass of the pods that run virtual machines.
                  It lands in KubeVirt's configuration.defaultRuntimeClass.
                type: string
              deployVmConsoleProxy:
                default: false
                description: |-
                  DeployVMConsoleProxy asks for the service that issues tokens for VNC consoles.
                  It lands in SSP's tokenGenerationService.enabled, but Keelson does not deploy that service.
                type: boolean
              enableApplicationAwareQuota:
                default: false
                description: |-
                  EnableApplicationAwareQuota asks for the application-aware quota operator, which Keelson
                  does not manage. It is stored, and has no effect.
                type: boolean
              enableCommonBootImageImport:
                default: true
                description: EnableCommonBootImageImport adds the built-in golden
                  images to SSP's commonTemplates.dataImportCronTemplates.
                type: boolean
              evictionStrategy:
                description: |-
                  EvictionStrategy says what a node drain does to a virtual machine that has no strategy of its own:
                  None stops it, LiveMigrate moves it or blocks the drain, LiveMigrateIfPossible moves or else stops it,
                  and External leaves it to another controller. It lands in KubeVirt's configuration.evictionStrategy.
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
                description: FeatureGates turns optional features on and off.
                properties:
                  alignCPUs:
                    default: false
                    description: |-
                      AlignCPUs adds a CPU where needed, so that a virtual machine with an isolated emulator thread
                      takes an even number of them. It turns on KubeVirt's gate AlignCPUs.
                    type: boolean
                  autoResourceLimits:
                    description: AutoResourceLimits is obsolete, and has no effect.
                    type: boolean
                  containerPathVolumes:
                    default: false
                    description: |-
                      ContainerPathVolumes lets a virtual machine mount paths from its own pod.
                      It turns on KubeVirt's gate ContainerPathVolumes.
                    type: boolean
                  decentralizedLiveMigration:
                    default: true
                    description: |-
                      DecentralizedLiveMigration allows live migration between namespaces and clusters.
                      It turns on KubeVirt's gate DecentralizedLiveMigration.
                    type: boolean
                  declarativeHotplugVolumes:
                    default: false
                    description: |-
                      DeclarativeHotplugVolumes plugs volumes in when they are added to a virtual machine's spec.
                      It turns on KubeVirt's gate DeclarativeHotplugVolumes in place of HotplugVolumes.
                    type: boolean
                  deployKubeSecondaryDNS:
                    default: false
                    description: |-
                      DeployKubeSecondaryDNS runs a name server for the addresses of virtual machines on secondary networks.
                      It adds kubeSecondaryDNS to the NetworkAddonsConfig.
                    type: boolean
                  deployKubevirtIpamController:
                    description: DeployKubeVirtIPAMController is obsolete, and has
                      no effect.
                    type: boolean
                  deployTektonTaskResources:
                    description: DeployTektonTaskResources is obsolete, and has no
                      effect.
                    type: boolean
                  deployVmConsoleProxy:
                    description: 'DeployVMConsoleProxy has no effect here: it has
                      moved to spec.deployVmConsoleProxy.'
                    type: boolean
                  disableMDevConfiguration:
                    default: false
                    description: |-
                      DisableMDevConfiguration stops KubeVirt from creating and removing mediated devices,
                      so that another operator can.
                    type: boolean
                  downwardMetrics:
                    default: false
                    description: DownwardMetrics lets guests read some metrics of
                      their host. It turns on KubeVirt's gate DownwardMetrics.
                    type: boolean
                  enableApplicationAwareQuota:
                    description: 'EnableApplicationAwareQuota has no effect here:
                      it has moved to spec.enableApplicationAwareQuota.'
                    type: boolean
                  enableCommonBootImageImport:
                    description: 'EnableCommonBootImageImport has no effect here:
                      it has moved to spec.enableCommonBootImageImport.'
                    type: boolean
                  enableManagedTenantQuota:
                    description: EnableManagedTenantQuota is obsolete, and has no
                      effect.
                    type: boolean
                  enableMultiArchBootImageImport:
                    default: false
                    description: |-
                      EnableMultiArchBootImageImport imports golden images for each CPU architecture in the cluster.
                      It lands in SSP's enableMultipleArchitectures.
                    type: boolean
                  incrementalBackup:
                    default: false
                    description: |-
                      IncrementalBackup allows backups of only the blocks that changed.
                      It turns on KubeVirt's gates IncrementalBackup and UtilityVolumes.
                    type: boolean
                  nonRoot:
                    description: NonRoot is obsolete, and has no effect.
                    type: boolean
                  objectGraph:
                    default: false
                    description: |-
                      ObjectGraph lets clients list the objects that a virtual machine depends on.
                      It turns on KubeVirt's gate ObjectGraph.
                    type: boolean
                  persistentReservation:
                    default: false
                    description: |-
                      PersistentReservation lets guests make SCSI persistent reservations on shared disks.
                      It turns on KubeVirt's gate PersistentReservation.
                    type: boolean
                  primaryUserDefinedNetworkBinding:
                    description: PrimaryUserDefinedNetworkBinding is obsolete, and
                      has no effect.
                    type: boolean
                  videoConfig:
                    default: true
                    description: VideoConfig lets a virtual machine choose its video
                      device. It turns on KubeVirt's gate VideoConfig.
                    type: boolean
                  withHostPassthroughCPU:
                    description: WithHostPassthroughCPU is obsolete, and has no effect.
                    type: boolean
                type: object
              filesystemOverhead:
                description: |-
                  FilesystemOverhead is the share of a filesystem volume that is kept free of the disk image.
                  It lands in CDI's config.filesystemOverhead.
                properties:
                  global:
                    description: Global is the share for storage classes with no entry
                      of their own, from "0" to "1".
                    pattern: ^(0(?:\.\d{1,3})?|1)$
                    type: string
                  storageClass:
                    additionalProperties:
                      description: Fraction is a number from 0 to 1 with at most three
                        decimals, such as "0.06".
                      pattern: ^(0(?:\.\d{1,3})?|1)$
                      type: string
                    description: StorageClass gives the share by name of storage class.
                    type: object
                type: object
              higherWorkloadDensity:
                default:
                  memoryOvercommitPercentage: 100
                description: HigherWorkloadDensity fits more virtual machines on a
                  node by overcommitting its memory.
                properties:
                  memoryOvercommitPercentage:
                    default: 100
                    description: |-
                      MemoryOvercommitPercentage is a guest's memory as a percentage of what its pod requests; 100 is
                      no overcommit. It lands in KubeVirt's configuration.developerConfiguration.memoryOvercommit.
                    minimum: 10
                    type: integer
                type: object
              hypervisors:
                description: |-
                  Hypervisors names the hypervisor to use in place of KVM. It lands in KubeVirt's
                  configuration.hypervisors, and turns on its gate ConfigurableHypervisor.
                items:
                  description: Hypervisor names a hypervisor.
                  properties:
                    name:
                      description: Name is kvm, or hyperv-direct for Microsoft's hypervisor.
                      enum:
                      - kvm
                      - hyperv-direct
                      type: string
                  type: object
                maxItems: 1
                type: array
                x-kubernetes-list-type: atomic
              infra:
                description: |-
                  Infra places the pods that run the stack itself. It lands in infra of KubeVirt and CDI,
                  templateValidator.placement of SSP, and placementConfiguration.infra of NetworkAddonsConfig.
                properties:
                  nodePlacement:
                    description: NodePlacement chooses the nodes that the pods may
                      run on.
                    properties:
                      affinity:
                        description: Affinity draws the pods to, or keeps them from,
                          certain nodes and other pods.
                        properties:
                          nodeAffinity:
                            description: Describes node affinity scheduling rules
                              for the pod.
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and adding
                                  "weight" to the sum if the node matches the corresponding matchExpressions; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: |-
                                    An empty preferred scheduling term matches all objects with implicit weight 0
                                    (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                                  properties:
                                    preference:
                                      description: A node selector term, associated
                                        with the corresponding weight.
                                      properties:
                                        matchExpressions:
                                          description: A list of node selector requirements
                                            by node's labels.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                          description: A list of node selector requirements
                                            by node's fields.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                      description: Weight associated with matching
                                        the corresponding nodeSelectorTerm, in the
                                        range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - preference
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to an update), the system
                                  may or may not try to eventually evict the pod from its node.
                                properties:
                                  nodeSelectorTerms:
                                    description: Required. A list of node selector
                                      terms. The terms are ORed.
                                    items:
                                      description: |-
                                        A null or empty node selector term matches no objects. The requirements of
                                        them are ANDed.
                                        The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                      properties:
                                        matchExpressions:
                                          description: A list of node selector requirements
                                            by node's labels.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                          description: A list of node selector requirements
                                            by node's fields.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                            description: Describes pod affinity scheduling rules (e.g.
                              co-locate this pod in the same node, zone, etc. as some
                              other pod(s)).
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and adding
                                  "weight" to the sum if the node has pods which matches the corresponding podAffinityTerm; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: The weights of all of the matched WeightedPodAffinityTerm
                                    fields are added per-node to find the most preferred
                                    node(s)
                                  properties:
                                    podAffinityTerm:
                                      description: Required. A pod affinity term,
                                        associated with the corresponding weight.
                                      properties:
                                        labelSelector:
                                          description: |-
                                            A label query over a set of resources, in this case pods.
                                            If it's null, this PodAffinityTerm matches with no Pods.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
                                                      to.
                                                    type: string
                                                  operator:
                                                    description: |-
                                                      operator represents a key's relationship to a set of values.
                                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                                    type: string
                                                  values:
                                                    description: |-
                                                      values is an array of string values. If the operator is In or NotIn,
                                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                      the values array must be empty. This array is replaced during a strategic
                                                      merge patch.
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
                                              description: |-
                                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          description: |-
                                            MatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                            Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          description: |-
                                            MismatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                            Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          description: |-
                                            A label query over the set of namespaces that the term applies to.
                                            The term is applied to the union of the namespaces selected by this field
                                            and the ones listed in the namespaces field.
                                            null selector and null or empty namespaces list means "this pod's namespace".
                                            An empty selector ({}) matches all namespaces.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
                                                      to.
                                                    type: string
                                                  operator:
                                                    description: |-
                                                      operator represents a key's relationship to a set of values.
                                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                                    type: string
                                                  values:
                                                    description: |-
                                                      values is an array of string values. If the operator is In or NotIn,
                                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                      the values array must be empty. This array is replaced during a strategic
                                                      merge patch.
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
                                              description: |-
                                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          description: |-
                                            namespaces specifies a static list of namespace names that the term applies to.
                                            The term is applied to the union of the namespaces listed in this field
                                            and the ones selected by namespaceSelector.
                                            null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          description: |-
                                            This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                            the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                            whose value of the label with key topologyKey matches that of any node on which any of the
                                            selected pods is running.
                                            Empty topologyKey is not allowed.
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      description: |-
                                        weight associated with matching the corresponding podAffinityTerm,
                                        in the range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to a pod label update), the
                                  system may or may not try to eventually evict the pod from its node.
                                  When there are multiple elements, the lists of nodes corresponding to each
                                  podAffinityTerm are intersected, i.e. all terms must be satisfied.
                                items:
                                  description: |-
                                    Defines a set of pods (namely those matching the labelSelector
                                    relative to the given namespace(s)) that this pod should be
                                    co-located (affinity) or not co-located (anti-affinity) with,
                                    where co-located is defined as running on a node whose value of
                                    the label with key <topologyKey> matches that of any node on which
                                    a pod of the set of pods is running
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podAntiAffinity:
                            description: Describes pod anti-affinity scheduling rules
                              (e.g. avoid putting this pod in the same node, zone,
                              etc. as some other pod(s)).
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the anti-affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling anti-affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and subtracting
                                  "weight" from the sum if the node has pods which matches the corresponding podAffinityTerm; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: The weights of all of the matched WeightedPodAffinityTerm
                                    fields are added per-node to find the most preferred
                                    node(s)
                                  properties:
                                    podAffinityTerm:
                                      description: Required. A pod affinity term,
                                        associated with the corresponding weight.
                                      properties:
                                        labelSelector:
                                          description: |-
                                            A label query over a set of resources, in this case pods.
                                            If it's null, this PodAffinityTerm matches with no Pods.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
                                                      to.
                                                    type: string
                                                  operator:
                                                    description: |-
                                                      operator represents a key's relationship to a set of values.
                                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                                    type: string
                                                  values:
                                                    description: |-
                                                      values is an array of string values. If the operator is In or NotIn,
                                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                      the values array must be empty. This array is replaced during a strategic
                                                      merge patch.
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
                                              description: |-
                                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          description: |-
                                            MatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                            Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          description: |-
                                            MismatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                            Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          description: |-
                                            A label query over the set of namespaces that the term applies to.
                                            The term is applied to the union of the namespaces selected by this field
                                            and the ones listed in the namespaces field.
                                            null selector and null or empty namespaces list means "this pod's namespace".
                                            An empty selector ({}) matches all namespaces.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
                                                      to.
                                                    type: string
                                                  operator:
                                                    description: |-
                                                      operator represents a key's relationship to a set of values.
                                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                                    type: string
                                                  values:
                                                    description: |-
                                                      values is an array of string values. If the operator is In or NotIn,
                                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                      the values array must be empty. This array is replaced during a strategic
                                                      merge patch.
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
                                              description: |-
                                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          description: |-
                                            namespaces specifies a static list of namespace names that the term applies to.
                                            The term is applied to the union of the namespaces listed in this field
                                            and the ones selected by namespaceSelector.
                                            null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          description: |-
                                            This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                            the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                            whose value of the label with key topologyKey matches that of any node on which any of the
                                            selected pods is running.
                                            Empty topologyKey is not allowed.
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      description: |-
                                        weight associated with matching the corresponding podAffinityTerm,
                                        in the range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the anti-affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the anti-affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to a pod label update), the
                                  system may or may not try to eventually evict the pod from its node.
                                  When there are multiple elements, the lists of nodes corresponding to each
                                  podAffinityTerm are intersected, i.e. all terms must be satisfied.
                                items:
                                  description: |-
                                    Defines a set of pods (namely those matching the labelSelector
                                    relative to the given namespace(s)) that this pod should be
                                    co-located (affinity) or not co-located (anti-affinity) with,
                                    where co-located is defined as running on a node whose value of
                                    the label with key <topologyKey> matches that of any node on which
                                    a pod of the set of pods is running
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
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
                        description: NodeSelector keeps the pods to nodes that carry
                          all of these labels.
                        type: object
                      tolerations:
                        description: Tolerations let the pods run on nodes with matching
                          taints.
                        items:
                          description: |-
                            The pod this Toleration is attached to tolerates any taint that matches
                            the triple <key,value,effect> using the matching operator <operator>.
                          properties:
                            effect:
                              description: |-
                                Effect indicates the taint effect to match. Empty means match all taint effects.
                                When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                              type: string
                            key:
                              description: |-
                                Key is the taint key that the toleration applies to. Empty means match all taint keys.
                                If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                              type: string
                            operator:
                              description: |-
                                Operator represents a key's relationship to the value.
                                Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                                Exists is equivalent to wildcard for value, so that a pod can
                                tolerate all taints of a particular category.
                                Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                              type: string
                            tolerationSeconds:
                              description: |-
                                TolerationSeconds represents the period of time the toleration (which must be
                                of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                                it is not set, which means tolerate the taint forever (do not evict). Zero and
                                negative values will be treated as 0 (evict immediately) by the system.
                              format: int64
                              type: integer
                            value:
                              description: |-
                                Value is the taint value the toleration matches to.
                                If the operator is Exists, the value should be empty, otherwise just a regular string.
                              type: string
                          type: object
                        type: array
                    type: object
                type: object
              instancetypeConfig:
                description: |-
                  InstancetypeConfig says how virtual machines hold on to instance types and preferences.
                  It lands in KubeVirt's configuration.instancetype.
                properties:
                  referencePolicy:
                    description: |-
                      ReferencePolicy is reference to keep pointing to them, expand to copy their settings into
                      new virtual machines, or expandAll to copy them into existing ones too.
                    enum:
                    - reference
                    - expand
                    - expandAll
                    nullable: true
                    type: string
                type: object
              ksmConfiguration:
                description: |-
                  KSMConfiguration picks the nodes on which identical memory pages are merged.
                  It lands in KubeVirt's configuration.ksmConfiguration.
                properties:
                  nodeLabelSelector:
                    description: NodeLabelSelector picks the nodes. An empty selector
                      picks all, and an unset one picks none.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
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
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              kubeMacPoolConfiguration:
                description: |-
                  KubeMacPoolConfiguration is the range of MAC addresses for virtual machines.
                  It lands in NetworkAddonsConfig's kubeMacPool.
                properties:
                  rangeEnd:
                    description: RangeEnd is the last address, such as 02:FF:FF:FF:FF:FF.
                    pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                    type: string
                  rangeStart:
                    description: RangeStart is the first address, such as 02:00:00:00:00:00.
                    pattern: ^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set both rangeStart and rangeEnd, or neither
                  rule: has(self.rangeStart) == has(self.rangeEnd)
              kubeSecondaryDNSNameServerIP:
                description: |-
                  KubeSecondaryDNSNameServerIP is the IPv4 address under which the name server for secondary networks
                  is reached. It lands in NetworkAddonsConfig's kubeSecondaryDNS.nameServerIP.
                type: string
              liveMigrationConfig:
                default:
                  allowAutoConverge: false
                  allowPostCopy: false
                  completionTimeoutPerGiB: 150
                  parallelMigrationsPerCluster: 5
                  parallelOutboundMigrationsPerNode: 2
                  progressTimeout: 150
                description: LiveMigrationConfig limits and tunes live migrations.
                  It lands in KubeVirt's configuration.migrations.
                properties:
                  allowAutoConverge:
                    default: false
                    description: AllowAutoConverge lets KubeVirt slow a busy guest
                      down so that its migration can finish.
                    type: boolean
                  allowPostCopy:
                    default: false
                    description: |-
                      AllowPostCopy lets a guest resume on the new node before all of its memory has arrived.
                      A network failure at that point crashes the guest.
                    type: boolean
                  bandwidthPerMigration:
                    description: BandwidthPerMigration caps each migration, in bytes
                      per second, such as 64Mi. Unset means no cap.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    type: string
                  completionTimeoutPerGiB:
                    default: 150
                    description: |-
                      CompletionTimeoutPerGiB is how many seconds a migration may take for each GiB that it has to move.
                      After that it is cancelled, or goes over to post-copy if that is allowed.
                    format: int64
                    type: integer
                  network:
                    description: Network names a NetworkAttachmentDefinition to migrate
                      over, in place of the pod network.
                    type: string
                  parallelMigrationsPerCluster:
                    default: 5
                    description: ParallelMigrationsPerCluster is how many migrations
                      may run at once.
                    format: int32
                    type: integer
                  parallelOutboundMigrationsPerNode:
                    default: 2
                    description: ParallelOutboundMigrationsPerNode is how many migrations
                      may leave one node at once.
                    format: int32
                    type: integer
                  progressTimeout:
                    default: 150
                    description: ProgressTimeout is how many seconds a migration may
                      make no headway before it is cancelled.
                    format: int64
                    type: integer
                type: object
              liveUpdateConfiguration:
                description: |-
                  LiveUpdateConfiguration caps the CPU and memory that can be added to a running virtual machine.
                  It lands in KubeVirt's configuration.liveUpdateConfiguration.
                properties:
                  maxCpuSockets:
                    description: MaxCPUSockets is the most CPU sockets that a virtual
                      machine can grow to.
                    format: int32
                    type: integer
                  maxGuest:
                    anyOf:
                    - type: integer
                    - type: string
                    description: MaxGuest is the most memory that a virtual machine
                      can grow to.
                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                    x-kubernetes-int-or-string: true
                  maxHotplugRatio:
                    description: MaxHotplugRatio is the factor by which a virtual
                      machine can grow, where no other cap is set.
                    format: int32
                    type: integer
                type: object
              localStorageClassName:
                description: LocalStorageClassName is obsolete, and has no effect.
                type: string
              logVerbosityConfig:
                description: LogVerbosityConfig sets how much KubeVirt and CDI log.
                properties:
                  cdi:
                    description: CDI is the level of all CDI pods; higher is more.
                      It lands in CDI's config.logVerbosity.
                    format: int32
                    type: integer
                  kubevirt:
                    description: |-
                      KubeVirt holds the levels of KubeVirt's programs; higher is more.
                      It lands in KubeVirt's configuration.developerConfiguration.logVerbosity.
                    properties:
                      nodeVerbosity:
                        additionalProperties:
                          type: integer
                        description: NodeVerbosity gives a level, by node name, for
                          the programs on that node.
                        type: object
                      virtAPI:
                        description: VirtAPI is the level of virt-api.
                        type: integer
                      virtController:
                        description: VirtController is the level of virt-controller.
                        type: integer
                      virtHandler:
                        description: VirtHandler is the level of virt-handler.
                        type: integer
                      virtLauncher:
                        description: VirtLauncher is the level of virt-launcher.
                        type: integer
                      virtOperator:
                        description: VirtOperator is the level of virt-operator.
                        type: integer
                      virtSynchronizationController:
                        description: VirtSynchronizationController is the level of
                          virt-synchronization-controller.
                        type: integer
                    type: object
                type: object
              mediatedDevicesConfiguration:
                description: |-
                  MediatedDevicesConfiguration says which mediated devices, such as virtual GPUs, to create on the nodes.
                  It lands in KubeVirt's configuration.mediatedDevicesConfiguration.
                properties:
                  mediatedDeviceTypes:
                    description: MediatedDeviceTypes are the types to create on any
                      node that supports them.
                    items:
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  mediatedDevicesTypes:
                    description: MediatedDevicesTypes is the old spelling of mediatedDeviceTypes,
                      used when that is empty.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  nodeMediatedDeviceTypes:
                    description: NodeMediatedDeviceTypes gives certain nodes other
                      types.
                    items:
                      description: NodeMediatedDeviceTypes says which mediated devices
                        to create on certain nodes.
                      properties:
                        mediatedDeviceTypes:
                          description: MediatedDeviceTypes are the types to create
                            on those nodes.
                          items:
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                        mediatedDevicesTypes:
                          description: MediatedDevicesTypes is the old spelling of
                            mediatedDeviceTypes, used when that is empty.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: NodeSelector picks the nodes that carry all
                            of these labels.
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
                  description: NetworkBinding is a plugin that connects virtual machines
                    to a network.
                  properties:
                    computeResourceOverhead:
                      description: ComputeResourceOverhead is added to the resources
                        of the container that runs the virtual machine.
                      properties:
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: Limits are added to the container's limits.
                          type: object
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                          description: Requests are added to the container's requests.
                          type: object
                      type: object
                    domainAttachmentType:
                      description: 'DomainAttachmentType picks one of KubeVirt''s
                        own ways to attach the interface: tap or managedTap.'
                      type: string
                    downwardAPI:
                      description: DownwardAPI, when device-info, shows the sidecar
                        the details of the network devices.
                      type: string
                    migration:
                      description: Migration, even when empty, says that virtual machines
                        with this binding can be live-migrated.
                      properties:
                        method:
                          description: Method, when link-refresh, takes the link down
                            and up afterwards so that the guest renews its address.
                          type: string
                      type: object
                    networkAttachmentDefinition:
                      description: NetworkAttachmentDefinition names the plugin's
                        CNI configuration, as name or namespace/name.
                      type: string
                    sidecarImage:
                      description: SidecarImage is a container image that runs beside
                        the virtual machine and sets up its interface.
                      type: string
                  type: object
                description: |-
                  NetworkBinding registers plugins, by name, that connect virtual machines to networks.
                  It lands in KubeVirt's configuration.network.binding.
                type: object
              obsoleteCPUs:
                description: ObsoleteCPUs lists CPU models that nodes should not offer.
                properties:
                  cpuModels:
                    description: CPUModels are added to a built-in list. Both land
                      in KubeVirt's configuration.obsoleteCPUModels.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                  minCPUModel:
                    description: MinCPUModel is obsolete, and has no effect.
                    type: string
                type: object
              permittedHostDevices:
                description: |-
                  PermittedHostDevices are the devices that may be passed through to virtual machines.
                  Those not disabled land in KubeVirt's configuration.permittedHostDevices.
                properties:
                  mediatedDevices:
                    description: MediatedDevices are the permitted mediated devices,
                      such as virtual GPUs.
                    items:
                      description: MediatedHostDevice permits one type of mediated
                        device.
                      properties:
                        disabled:
                          description: Disabled keeps the entry here but withholds
                            it from KubeVirt.
                          type: boolean
                        externalResourceProvider:
                          description: ExternalResourceProvider says that another
                            device plugin, not KubeVirt's, offers the device.
                          type: boolean
                        mdevNameSelector:
                          description: MDEVNameSelector is the type's name as its
                            driver reports it, such as GRID T4-1Q.
                          type: string
                        resourceName:
                          description: ResourceName is the name by which nodes offer
                            the device and virtual machines ask for it.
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
                    description: PCIHostDevices are the permitted PCI devices.
                    items:
                      description: PCIHostDevice permits one model of PCI device.
                      properties:
                        disabled:
                          description: Disabled keeps the entry here but withholds
                            it from KubeVirt.
                          type: boolean
                        externalResourceProvider:
                          description: ExternalResourceProvider says that another
                            device plugin, not KubeVirt's, offers the device.
                          type: boolean
                        pciDeviceSelector:
                          description: PCIDeviceSelector is the vendor and product
                            ID, such as 10DE:1EB8. KubeVirt calls it pciVendorSelector.
                          type: string
                        resourceName:
                          description: ResourceName is the name by which nodes offer
                            the device and virtual machines ask for it.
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
                    description: USBHostDevices are the permitted USB devices. KubeVirt
                      calls this list usb.
                    items:
                      description: USBHostDevice permits a group of USB devices.
                      properties:
                        disabled:
                          description: Disabled keeps the entry here but withholds
                            it from KubeVirt.
                          type: boolean
                        externalResourceProvider:
                          description: ExternalResourceProvider says that another
                            device plugin, not KubeVirt's, offers the device.
                          type: boolean
                        resourceName:
                          description: ResourceName is the name by which nodes offer
                            the device and virtual machines ask for it.
                          type: string
                        selectors:
                          description: Selectors identify the devices that are offered
                            together under the resource name.
                          items:
                            description: USBSelector identifies a model of USB device.
                            properties:
                              product:
                                description: Product is the product ID, in hexadecimal.
                                type: string
                              vendor:
                                description: Vendor is the vendor ID, in hexadecimal.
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
                description: ResourceRequirements sets the CPU and memory that the
                  pods of virtual machines and imports ask for.
                properties:
                  autoCPULimitNamespaceLabelSelector:
                    description: |-
                      AutoCPULimitNamespaceLabelSelector picks the namespaces whose virtual machines get a CPU limit
                      without asking. It lands in KubeVirt's configuration.autoCPULimitNamespaceLabelSelector.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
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
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  storageWorkloads:
                    description: |-
                      StorageWorkloads are the requests and limits of the pods that import, clone and upload.
                      They land in CDI's config.podResourceRequirements.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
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
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  vmiCPUAllocationRatio:
                    default: 10
                    description: |-
                      VMICPUAllocationRatio is how many virtual CPUs share one requested CPU: at 10, each asks for 100m.
                      It lands in KubeVirt's configuration.developerConfiguration.cpuAllocationRatio.
                    minimum: 1
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: vmiCPUAllocationRatio must be at least 1
                  rule: '!has(self.vmiCPUAllocationRatio) || self.vmiCPUAllocationRatio
                    >= 1'
              roleAggregationStrategy:
                description: |-
                  RoleAggregationStrategy is AggregateToDefault to add KubeVirt's permissions to the admin, edit and view
                  roles, or Manual to leave that to you. It lands in KubeVirt's configuration.roleAggregationStrategy.
                enum:
                - AggregateToDefault
                - Manual
                type: string
              scratchSpaceStorageClass:
                description: |-
                  ScratchSpaceStorageClass is the storage class of the temporary volumes that imports need.
                  It lands in CDI's config.scratchSpaceStorageClass.
                type: string
              storageImport:
                description: StorageImport tunes how CDI imports from registries.
                properties:
                  insecureRegistries:
                    description: |-
                      InsecureRegistries are the registries that may be reached without verified TLS.
                      They land in CDI's config.insecureRegistries.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                type: object
              tektonPipelinesNamespace:
                description: TektonPipelinesNamespace is obsolete, and has no effect.
                type: string
              tektonTasksNamespace:
                description: TektonTasksNamespace is obsolete, and has no effect.
                type: string
              tlsSecurityProfile:
                description: |-
                  TLSSecurityProfile chooses the TLS versions and ciphers of every component; unset means Intermediate.
                  It lands in tlsSecurityProfile of SSP and NetworkAddonsConfig, config.tlsSecurityProfile of CDI,
                  and configuration.tlsConfiguration of KubeVirt.
                properties:
                  custom:
                    description: Custom holds the settings for type Custom.
                    nullable: true
                    properties:
                      ciphers:
                        description: Ciphers are the allowed cipher suites, by their
                          OpenSSL names. Those of TLS 1.3 cannot be chosen.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      minTLSVersion:
                        description: MinTLSVersion is the oldest protocol version
                          that a client may use.
                        enum:
                        - VersionTLS10
                        - VersionTLS11
                        - VersionTLS12
                        - VersionTLS13
                        type: string
                    type: object
                  intermediate:
                    description: Intermediate is an empty marker for type Intermediate,
                      which needs TLS 1.2 or later.
                    nullable: true
                    type: object
                  modern:
                    description: Modern is an empty marker for type Modern, which
                      needs TLS 1.3.
                    nullable: true
                    type: object
                  old:
                    description: Old is an empty marker for type Old, which admits
                      clients as old as TLS 1.0.
                    nullable: true
                    type: object
                  type:
                    description: Type picks a ready-made profile, or Custom for the
                      settings under custom.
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
                description: |-
                  TuningPolicy sets the rate limits of KubeVirt's API clients. With annotation, they are the qps and burst
                  in the annotation hco.kubevirt.io/tuningPolicy; highBurst is a deprecated preset. They land in the
                  restClient settings under KubeVirt's configuration.
                enum:
                - annotation
                - highBurst
                type: string
              uninstallStrategy:
                default: BlockUninstallIfWorkloadsExist
                description: |-
                  UninstallStrategy says whether virtual machines and DataVolumes hold up an uninstall, or are
                  deleted by it. KubeVirt and CDI get it too, under the same name.
                enum:
                - RemoveWorkloads
                - BlockUninstallIfWorkloadsExist
                type: string
              vddkInitImage:
                description: VDDKInitImage is obsolete, and has no effect. A DataVolume
                  names the image in source.vddk.initImageURL.
                type: string
              virtualMachineOptions:
                default:
                  disableFreePageReporting: false
                  disableSerialConsoleLog: false
                description: |-
                  VirtualMachineOptions sets defaults for all virtual machines.
                  It lands in KubeVirt's configuration.virtualMachineOptions.
                properties:
                  disableFreePageReporting:
                    default: false
                    description: DisableFreePageReporting stops guests from handing
                      unused memory back to their node.
                    type: boolean
                  disableSerialConsoleLog:
                    default: false
                    description: |-
                      DisableSerialConsoleLog keeps a guest's serial console out of its pod's log, unless the
                      virtual machine asks for it.
                    type: boolean
                type: object
              vmStateStorageClass:
                description: |-
                  VMStateStorageClass is the storage class of the volumes that keep TPM and EFI state.
                  It lands in KubeVirt's configuration.vmStateStorageClass.
                type: string
              workloadUpdateStrategy:
                default:
                  batchEvictionInterval: 1m0s
                  batchEvictionSize: 10
                  workloadUpdateMethods:
                  - LiveMigrate
                description: |-
                  WorkloadUpdateStrategy says how running virtual machines are moved to a new KubeVirt version.
                  It lands in KubeVirt's workloadUpdateStrategy.
                properties:
                  batchEvictionInterval:
                    default: 1m0s
                    description: BatchEvictionInterval is the pause between two batches.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration such as 90s or 1h30m, with hours
                        as the largest unit
                      rule: self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$') &&
                        duration(self) >= duration('0s')
                  batchEvictionSize:
                    default: 10
                    description: BatchEvictionSize is how many virtual machines are
                      evicted in one batch.
                    type: integer
                  workloadUpdateMethods:
                    default:
                    - LiveMigrate
                    description: |-
                      WorkloadUpdateMethods are the allowed ways, LiveMigrate and Evict; the gentler is preferred.
                      An empty list leaves running virtual machines alone.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - workloadUpdateMethods
                type: object
              workloads:
                description: |-
                  Workloads places virtual machines and the pods that serve them. It lands in workloads of KubeVirt,
                  workload of CDI, and placementConfiguration.workloads of NetworkAddonsConfig.
                properties:
                  nodePlacement:
                    description: NodePlacement chooses the nodes that the pods may
                      run on.
                    properties:
                      affinity:
                        description: Affinity draws the pods to, or keeps them from,
                          certain nodes and other pods.
                        properties:
                          nodeAffinity:
                            description: Describes node affinity scheduling rules
                              for the pod.
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and adding
                                  "weight" to the sum if the node matches the corresponding matchExpressions; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: |-
                                    An empty preferred scheduling term matches all objects with implicit weight 0
                                    (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                                  properties:
                                    preference:
                                      description: A node selector term, associated
                                        with the corresponding weight.
                                      properties:
                                        matchExpressions:
                                          description: A list of node selector requirements
                                            by node's labels.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                          description: A list of node selector requirements
                                            by node's fields.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                      description: Weight associated with matching
                                        the corresponding nodeSelectorTerm, in the
                                        range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - preference
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to an update), the system
                                  may or may not try to eventually evict the pod from its node.
                                properties:
                                  nodeSelectorTerms:
                                    description: Required. A list of node selector
                                      terms. The terms are ORed.
                                    items:
                                      description: |-
                                        A null or empty node selector term matches no objects. The requirements of
                                        them are ANDed.
                                        The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                      properties:
                                        matchExpressions:
                                          description: A list of node selector requirements
                                            by node's labels.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                                          description: A list of node selector requirements
                                            by node's fields.
                                          items:
                                            description: |-
                                              A node selector requirement is a selector that contains values, a key, and an operator
                                              that relates the key and values.
                                            properties:
                                              key:
                                                description: The label key that the
                                                  selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  Represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                                type: string
                                              values:
                                                description: |-
                                                  An array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. If the operator is Gt or Lt, the values
                                                  array must have a single element, which will be interpreted as an integer.
                                                  This array is replaced during a strategic merge patch.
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
                            description: Describes pod affinity scheduling rules (e.g.
                              co-locate this pod in the same node, zone, etc. as some
                              other pod(s)).
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and adding
                                  "weight" to the sum if the node has pods which matches the corresponding podAffinityTerm; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: The weights of all of the matched WeightedPodAffinityTerm
                                    fields are added per-node to find the most preferred
                                    node(s)
                                  properties:
                                    podAffinityTerm:
                                      description: Required. A pod affinity term,
                                        associated with the corresponding weight.
                                      properties:
                                        labelSelector:
                                          description: |-
                                            A label query over a set of resources, in this case pods.
                                            If it's null, this PodAffinityTerm matches with no Pods.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
                                                      to.
                                                    type: string
                                                  operator:
                                                    description: |-
                                                      operator represents a key's relationship to a set of values.
                                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                                    type: string
                                                  values:
                                                    description: |-
                                                      values is an array of string values. If the operator is In or NotIn,
                                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                      the values array must be empty. This array is replaced during a strategic
                                                      merge patch.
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
                                              description: |-
                                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          description: |-
                                            MatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                            Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          description: |-
                                            MismatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                            Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          description: |-
                                            A label query over the set of namespaces that the term applies to.
                                            The term is applied to the union of the namespaces selected by this field
                                            and the ones listed in the namespaces field.
                                            null selector and null or empty namespaces list means "this pod's namespace".
                                            An empty selector ({}) matches all namespaces.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
                                                      to.
                                                    type: string
                                                  operator:
                                                    description: |-
                                                      operator represents a key's relationship to a set of values.
                                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                                    type: string
                                                  values:
                                                    description: |-
                                                      values is an array of string values. If the operator is In or NotIn,
                                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                      the values array must be empty. This array is replaced during a strategic
                                                      merge patch.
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
                                              description: |-
                                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          description: |-
                                            namespaces specifies a static list of namespace names that the term applies to.
                                            The term is applied to the union of the namespaces listed in this field
                                            and the ones selected by namespaceSelector.
                                            null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          description: |-
                                            This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                            the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                            whose value of the label with key topologyKey matches that of any node on which any of the
                                            selected pods is running.
                                            Empty topologyKey is not allowed.
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      description: |-
                                        weight associated with matching the corresponding podAffinityTerm,
                                        in the range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to a pod label update), the
                                  system may or may not try to eventually evict the pod from its node.
                                  When there are multiple elements, the lists of nodes corresponding to each
                                  podAffinityTerm are intersected, i.e. all terms must be satisfied.
                                items:
                                  description: |-
                                    Defines a set of pods (namely those matching the labelSelector
                                    relative to the given namespace(s)) that this pod should be
                                    co-located (affinity) or not co-located (anti-affinity) with,
                                    where co-located is defined as running on a node whose value of
                                    the label with key <topologyKey> matches that of any node on which
                                    a pod of the set of pods is running
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podAntiAffinity:
                            description: Describes pod anti-affinity scheduling rules
                              (e.g. avoid putting this pod in the same node, zone,
                              etc. as some other pod(s)).
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  The scheduler will prefer to schedule pods to nodes that satisfy
                                  the anti-affinity expressions specified by this field, but it may choose
                                  a node that violates one or more of the expressions. The node that is
                                  most preferred is the one with the greatest sum of weights, i.e.
                                  for each node that meets all of the scheduling requirements (resource
                                  request, requiredDuringScheduling anti-affinity expressions, etc.),
                                  compute a sum by iterating through the elements of this field and subtracting
                                  "weight" from the sum if the node has pods which matches the corresponding podAffinityTerm; the
                                  node(s) with the highest sum are the most preferred.
                                items:
                                  description: The weights of all of the matched WeightedPodAffinityTerm
                                    fields are added per-node to find the most preferred
                                    node(s)
                                  properties:
                                    podAffinityTerm:
                                      description: Required. A pod affinity term,
                                        associated with the corresponding weight.
                                      properties:
                                        labelSelector:
                                          description: |-
                                            A label query over a set of resources, in this case pods.
                                            If it's null, this PodAffinityTerm matches with no Pods.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
                                                      to.
                                                    type: string
                                                  operator:
                                                    description: |-
                                                      operator represents a key's relationship to a set of values.
                                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                                    type: string
                                                  values:
                                                    description: |-
                                                      values is an array of string values. If the operator is In or NotIn,
                                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                      the values array must be empty. This array is replaced during a strategic
                                                      merge patch.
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
                                              description: |-
                                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          description: |-
                                            MatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                            Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          description: |-
                                            MismatchLabelKeys is a set of pod label keys to select which pods will
                                            be taken into consideration. The keys are used to lookup values from the
                                            incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                            to select the group of existing pods which pods will be taken into consideration
                                            for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                            pod labels will be ignored. The default value is empty.
                                            The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                            Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          description: |-
                                            A label query over the set of namespaces that the term applies to.
                                            The term is applied to the union of the namespaces selected by this field
                                            and the ones listed in the namespaces field.
                                            null selector and null or empty namespaces list means "this pod's namespace".
                                            An empty selector ({}) matches all namespaces.
                                          properties:
                                            matchExpressions:
                                              description: matchExpressions is a list
                                                of label selector requirements. The
                                                requirements are ANDed.
                                              items:
                                                description: |-
                                                  A label selector requirement is a selector that contains values, a key, and an operator that
                                                  relates the key and values.
                                                properties:
                                                  key:
                                                    description: key is the label
                                                      key that the selector applies
                                                      to.
                                                    type: string
                                                  operator:
                                                    description: |-
                                                      operator represents a key's relationship to a set of values.
                                                      Valid operators are In, NotIn, Exists and DoesNotExist.
                                                    type: string
                                                  values:
                                                    description: |-
                                                      values is an array of string values. If the operator is In or NotIn,
                                                      the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                      the values array must be empty. This array is replaced during a strategic
                                                      merge patch.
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
                                              description: |-
                                                matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                                map is equivalent to an element of matchExpressions, whose key field is "key", the
                                                operator is "In", and the values array contains only "value". The requirements are ANDed.
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          description: |-
                                            namespaces specifies a static list of namespace names that the term applies to.
                                            The term is applied to the union of the namespaces listed in this field
                                            and the ones selected by namespaceSelector.
                                            null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          description: |-
                                            This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                            the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                            whose value of the label with key topologyKey matches that of any node on which any of the
                                            selected pods is running.
                                            Empty topologyKey is not allowed.
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      description: |-
                                        weight associated with matching the corresponding podAffinityTerm,
                                        in the range 1-100.
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                description: |-
                                  If the anti-affinity requirements specified by this field are not met at
                                  scheduling time, the pod will not be scheduled onto the node.
                                  If the anti-affinity requirements specified by this field cease to be met
                                  at some point during pod execution (e.g. due to a pod label update), the
                                  system may or may not try to eventually evict the pod from its node.
                                  When there are multiple elements, the lists of nodes corresponding to each
                                  podAffinityTerm are intersected, i.e. all terms must be satisfied.
                                items:
                                  description: |-
                                    Defines a set of pods (namely those matching the labelSelector
                                    relative to the given namespace(s)) that this pod should be
                                    co-located (affinity) or not co-located (anti-affinity) with,
                                    where co-located is defined as running on a node whose value of
                                    the label with key <topologyKey> matches that of any node on which
                                    a pod of the set of pods is running
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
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
                        description: NodeSelector keeps the pods to nodes that carry
                          all of these labels.
                        type: object
                      tolerations:
                        description: Tolerations let the pods run on nodes with matching
                          taints.
                        items:
                          description: |-
                            The pod this Toleration is attached to tolerates any taint that matches
                            the triple <key,value,effect> using the matching operator <operator>.
                          properties:
                            effect:
                              description: |-
                                Effect indicates the taint effect to match. Empty means match all taint effects.
                                When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                              type: string
                            key:
                              description: |-
                                Key is the taint key that the toleration applies to. Empty means match all taint keys.
                                If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                              type: string
                            operator:
                              description: |-
                                Operator represents a key's relationship to the value.
                                Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                                Exists is equivalent to wildcard for value, so that a pod can
                                tolerate all taints of a particular category.
                                Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                              type: string
                            tolerationSeconds:
                              description: |-
                                TolerationSeconds represents the period of time the toleration (which must be
                                of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                                it is not set, which means tolerate the taint forever (do not evict). Zero and
                                negative values will be treated as 0 (evict immediately) by the system.
                              format: int64
                              type: integer
                            value:
                              description: |-
                                Value is the taint value the toleration matches to.
                                If the operator is Exists, the value should be empty, otherwise just a regular string.
                              type: string
                          type: object
                        type: array
                    type: object
                type: object
            type: object
          status:
            description: Status is the health of the stack.
            properties:
              components:
                description: Components gives the state of each component.
                items:
                  description: ComponentStatus is the state of one component.
                  properties:
                    gracePeriodSeconds:
                      description: |-
                        GracePeriodSeconds is how long the slowest virtual machine could take to shut down when the uninstall began.
                        It is added to the component's deletion timeout.
                      format: int64
                      type: integer
                    message:
                      description: Message gives the cause of any state but Healthy.
                      type: string
                    name:
                      description: Name is the kind of the component's resource, such
                        as SSP or CDI.
                      type: string
                    next:
                      description: Next is the least destructive step that mends the
                        cause.
                      type: string
                    progressingSince:
                      description: ProgressingSince is when the component began a
                        rollout. The rollout deadline runs from then.
                      format: date-time
                      type: string
                    reason:
                      description: Reason gives the cause of any state but Healthy
                        in one word, for programs. It is the component's own, if it
                        names one.
                      type: string
                    state:
                      description: State sums up the component's health.
                      enum:
                      - Healthy
                      - Progressing
                      - Degraded
                      - Unavailable
                      - NotInstalled
                      - Deleting
                      - Deleted
                      - Paused
                      type: string
                    unavailableSince:
                      description: |-
                        UnavailableSince is when the component became silent, failing or behind its spec.
                        The component deadline runs from then.
                      format: date-time
                      type: string
                    version:
                      description: Version is the one that the component reports as
                        deployed.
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
                description: |-
                  Conditions include ReconcileComplete, Available, Progressing, Degraded and Upgradeable.
                  Their messages name every unhealthy component.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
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
                description: |-
                  DataImportCronTemplates are the golden images in effect, both the built-in ones and your own.
                  It lists the first 200, and fewer if they are very large.
                items:
                  description: DataImportCronTemplateStatus is a golden image in effect.
                  properties:
                    metadata:
                      description: |-
                        Metadata is that of the cron. A name is needed. The annotation
                        dataimportcrontemplate.kubevirt.io/enable: "false" turns the image off.
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations are set on the object.
                          type: object
                        finalizers:
                          description: Finalizers are accepted, and not set on the
                            object.
                          items:
                            type: string
                          type: array
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels are set on the object.
                          type: object
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is where the object is created.
                          type: string
                      type: object
                    spec:
                      description: Spec is that of the cron. An entry that only turns
                        an image off needs none.
                      properties:
                        garbageCollect:
                          description: GarbageCollect is Outdated, which is assumed,
                            to delete old imports, or Never to keep them all.
                          type: string
                        importsToKeep:
                          description: ImportsToKeep is how many imports garbage collection
                            spares, counting the current one. Unset means 3.
                          format: int32
                          type: integer
                        managedDataSource:
                          description: ManagedDataSource names the DataSource, in
                            the cron's namespace, that follows the latest import.
                          type: string
                        retentionPolicy:
                          description: |-
                            RetentionPolicy says what outlives the cron: All, which is assumed, or None to delete
                            the imports and the DataSource with it.
                          type: string
                        schedule:
                          description: Schedule is a cron expression for when to look
                            for a new version. Empty means never.
                          type: string
                        serviceAccountName:
                          description: ServiceAccountName is the account that must
                            be allowed to clone a source PVC. Unset means default.
                          minLength: 1
                          type: string
                        template:
                          description: Template is the DataVolume that each import
                            is made from. Its source is a registry or a PVC.
                          properties:
                            apiVersion:
                              description: |-
                                APIVersion defines the versioned schema of this representation of an object.
                                Servers should convert recognized schemas to the latest internal value, and
                                may reject unrecognized values.
                                More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
                              type: string
                            kind:
                              description: |-
                                Kind is a string value representing the REST resource this object represents.
                                Servers may infer this from the endpoint the client submits requests to.
                                Cannot be updated.
                                In CamelCase.
                                More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                              type: string
                            metadata:
                              description: Metadata holds labels and annotations for
                                each DataVolume. The cron picks its name and namespace.
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  description: Annotations are set on the object.
                                  type: object
                                finalizers:
                                  description: Finalizers are accepted, and not set
                                    on the object.
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  description: Labels are set on the object.
                                  type: object
                                name:
                                  description: Name is the object's name.
                                  type: string
                                namespace:
                                  description: Namespace is where the object is created.
                                  type: string
                              type: object
                            spec:
                              description: Spec is the claim and the origin of its
                                data.
                              properties:
                                checkpoints:
                                  description: Checkpoints are the steps of an import
                                    in stages, each of which copies what changed since
                                    the last.
                                  items:
                                    description: DataVolumeCheckpoint is one step
                                      of an import in stages.
                                    properties:
                                      current:
                                        description: Current identifies the source's
                                          snapshot to catch up with.
                                        type: string
                                      previous:
                                        description: Previous identifies the source's
                                          snapshot that is already copied. It is empty
                                          in the first step.
                                        type: string
                                    required:
                                    - current
                                    - previous
                                    type: object
                                  type: array
                                contentType:
                                  description: ContentType is kubevirt for a disk
                                    image, which is assumed, or archive for a tar
                                    file to unpack.
                                  enum:
                                  - kubevirt
                                  - archive
                                  type: string
                                finalCheckpoint:
                                  description: FinalCheckpoint says that no checkpoint
                                    will follow, so that the import can end.
                                  type: boolean
                                preallocation:
                                  description: Preallocation makes the disk take up
                                    its full size at once.
                                  type: boolean
                                priorityClassName:
                                  description: PriorityClassName is the PriorityClass
                                    of the pod that moves the data.
                                  type: string
                                pvc:
                                  description: PVC is the complete spec of the claim,
                                    used as it is. Set this or storage.
                                  properties:
                                    accessModes:
                                      description: |-
                                        accessModes contains the desired access modes the volume should have.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      description: |-
                                        dataSource field can be used to specify either:
                                        * An existing VolumeSnapshot object (snapshot.storage.k8s.io/VolumeSnapshot)
                                        * An existing PVC (PersistentVolumeClaim)
                                        If the provisioner or an external controller can support the specified data source,
                                        it will create a new volume based on the contents of the specified data source.
                                        dataSource contents will be copied to dataSourceRef, and dataSourceRef contents will be
                                        copied to dataSource when dataSourceRef.namespace is not specified.
                                        If the namespace is specified, then dataSourceRef will not be copied to dataSource.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      description: |-
                                        dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                        volume is desired. This may be any object from a non-empty API group (non
                                        core object) or a PersistentVolumeClaim object.
                                        When this field is specified, volume binding will only succeed if the type of
                                        the specified object matches some installed volume populator or dynamic
                                        provisioner.
                                        This field will replace the functionality of the dataSource field and as such
                                        if both fields are non-empty, they must have the same value. For backwards
                                        compatibility, when namespace isn't specified in dataSourceRef,
                                        both fields (dataSource and dataSourceRef) will be set to the same
                                        value automatically if one of them is empty and the other is non-empty.
                                        When namespace is specified in dataSourceRef,
                                        dataSource isn't set to the same value and must be empty.
                                        There are three important differences between dataSource and dataSourceRef:
                                        * While dataSource only allows two specific types of objects, dataSourceRef
                                          allows any non-core object, as well as PersistentVolumeClaim objects.
                                        * While dataSource ignores disallowed values (dropping them), dataSourceRef
                                          preserves all values, and generates an error if a disallowed value is
                                          specified.
                                        * While dataSource only allows local objects, dataSourceRef allows objects
                                          in any namespaces.
                                        (Alpha) Using the namespace field of dataSourceRef requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace is the namespace of resource being referenced
                                            Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                            (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      description: |-
                                        resources represents the minimum resources the volume should have.
                                        Users are allowed to specify resource requirements
                                        that are lower than previous value but must still be higher than capacity recorded in the
                                        status field of the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#resources
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Limits describes the maximum amount of compute resources allowed.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Requests describes the minimum amount of compute resources required.
                                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                      type: object
                                    selector:
                                      description: selector is a label query over
                                        volumes to consider for binding.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      description: |-
                                        storageClassName is the name of the StorageClass required by the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                      type: string
                                    volumeAttributesClassName:
                                      description: |-
                                        volumeAttributesClassName may be used to set the VolumeAttributesClass used by this claim.
                                        If specified, the CSI driver will create or update the volume with the attributes defined
                                        in the corresponding VolumeAttributesClass. This has a different purpose than storageClassName,
                                        it can be changed after the claim is created. An empty string or nil value indicates that no
                                        VolumeAttributesClass will be applied to the claim. If the claim enters an Infeasible error state,
                                        this field can be reset to its previous value (including nil) to cancel the modification.
                                        If the resource referred to by volumeAttributesClass does not exist, this PersistentVolumeClaim will be
                                        set to a Pending state, as reflected by the modifyVolumeStatus field, until such as a resource
                                        exists.
                                        More info: https://kubernetes.io/docs/concepts/storage/volume-attributes-classes/
                                      type: string
                                    volumeMode:
                                      description: |-
                                        volumeMode defines what type of volume is required by the claim.
                                        Value of Filesystem is implied when not included in claim spec.
                                      type: string
                                    volumeName:
                                      description: volumeName is the binding reference
                                        to the PersistentVolume backing this claim.
                                      type: string
                                  type: object
                                serviceAccountName:
                                  description: ServiceAccountName is the ServiceAccount
                                    of the pod that moves the data.
                                  type: string
                                source:
                                  description: Source is where the data comes from.
                                    Set exactly one of its fields.
                                  properties:
                                    blank:
                                      description: Blank, an empty object, makes an
                                        empty disk.
                                      type: object
                                    gcs:
                                      description: GCS downloads an image from Google
                                        Cloud Storage.
                                      properties:
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            a service account's key.
                                          type: string
                                        url:
                                          description: URL is the address of the object.
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    http:
                                      description: HTTP downloads an image from a
                                        web server.
                                      properties:
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        checksum:
                                          description: Checksum, written as algorithm:hash,
                                            fails the import unless the download matches
                                            it.
                                          type: string
                                        extraHeaders:
                                          description: 'ExtraHeaders are sent with
                                            each request, each written as "Name: value".'
                                          items:
                                            type: string
                                          type: array
                                        insecureSkipVerify:
                                          description: InsecureSkipVerify accepts
                                            any certificate from the server.
                                          type: boolean
                                        secretExtraHeaders:
                                          description: SecretExtraHeaders names Secrets
                                            that hold further headers.
                                          items:
                                            type: string
                                          type: array
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the user name and password.
                                          type: string
                                        url:
                                          description: URL is the http or https address
                                            of the image.
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    imageio:
                                      description: ImageIO copies a disk from oVirt.
                                      properties:
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        diskId:
                                          description: DiskID identifies the disk.
                                          type: string
                                        insecureSkipVerify:
                                          description: InsecureSkipVerify accepts
                                            any certificate from the engine.
                                          type: boolean
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the credentials for the engine.
                                          type: string
                                        url:
                                          description: URL is the address of the oVirt
                                            engine's API.
                                          type: string
                                      required:
                                      - diskId
                                      - url
                                      type: object
                                    pvc:
                                      description: PVC clones a PersistentVolumeClaim.
                                      properties:
                                        name:
                                          description: Name is that of the object.
                                          type: string
                                        namespace:
                                          description: Namespace is that of the object.
                                            Empty means that of the object that points
                                            to it.
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    registry:
                                      description: Registry takes the disk out of
                                        a container image.
                                      properties:
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        imageStream:
                                          description: ImageStream is an OpenShift
                                            image stream, written as name or name:tag.
                                            Set this or url.
                                          type: string
                                        platform:
                                          description: Platform picks one variant
                                            of a multi-platform image.
                                          properties:
                                            architecture:
                                              description: Architecture is a CPU architecture,
                                                such as amd64 or arm64.
                                              type: string
                                          type: object
                                        pullMethod:
                                          description: PullMethod is pod, which is
                                            assumed, or node to pull with the node's
                                            runtime and credentials.
                                          type: string
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the credentials for the registry.
                                          type: string
                                        url:
                                          description: URL is the image, starting
                                            with docker:// or oci-archive://. Set
                                            this or imageStream.
                                          type: string
                                      type: object
                                    s3:
                                      description: S3 downloads an image from an S3
                                        bucket.
                                      properties:
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the access key.
                                          type: string
                                        url:
                                          description: URL is the address of the object.
                                          type: string
                                      required:
                                      - url
                                      type: object
                                    snapshot:
                                      description: Snapshot restores a VolumeSnapshot.
                                      properties:
                                        name:
                                          description: Name is that of the object.
                                          type: string
                                        namespace:
                                          description: Namespace is that of the object.
                                            Empty means that of the object that points
                                            to it.
                                          type: string
                                      required:
                                      - name
                                      - namespace
                                      type: object
                                    upload:
                                      description: Upload, an empty object, waits
                                        for a client to send the image.
                                      type: object
                                    vddk:
                                      description: VDDK copies a disk from VMware.
                                      properties:
                                        backingFile:
                                          description: BackingFile is the path of
                                            the disk in its datastore.
                                          type: string
                                        certConfigMap:
                                          description: CertConfigMap names a ConfigMap
                                            with the CA certificates to trust.
                                          type: string
                                        extraArgs:
                                          description: ExtraArgs names a ConfigMap
                                            with further settings for that library.
                                          type: string
                                        initImageURL:
                                          description: InitImageURL is a container
                                            image that supplies VMware's VDDK library.
                                          type: string
                                        secretRef:
                                          description: SecretRef names a Secret with
                                            the credentials for the host.
                                          type: string
                                        thumbprint:
                                          description: Thumbprint is the fingerprint
                                            that the host's certificate must have.
                                          type: string
                                        url:
                                          description: URL is the address of the vCenter
                                            or ESXi host.
                                          type: string
                                        uuid:
                                          description: UUID identifies the virtual
                                            machine that has the disk.
                                          type: string
                                      type: object
                                  type: object
                                sourceRef:
                                  description: SourceRef takes the data from whatever
                                    a DataSource points to, in place of source.
                                  properties:
                                    kind:
                                      description: Kind is always DataSource.
                                      type: string
                                    name:
                                      description: Name is that of the DataSource.
                                      type: string
                                    namespace:
                                      description: Namespace is that of the DataSource.
                                        When unset, it is the DataVolume's.
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                storage:
                                  description: Storage describes the claim, and leaves
                                    it to CDI to fill the gaps. Set this or pvc.
                                  properties:
                                    accessModes:
                                      description: AccessModes are the ways in which
                                        the volume can be mounted. When unset, the
                                        storage class decides.
                                      items:
                                        type: string
                                      type: array
                                    dataSource:
                                      description: DataSource is a snapshot or claim
                                        that Kubernetes, not CDI, fills the volume
                                        from.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      description: DataSourceRef is an object that
                                        a volume populator, not CDI, fills the volume
                                        from.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace is the namespace of resource being referenced
                                            Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                            (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      description: Resources gives the size of the
                                        disk. A clone may leave it out.
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Limits describes the maximum amount of compute resources allowed.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            Requests describes the minimum amount of compute resources required.
                                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                      type: object
                                    selector:
                                      description: Selector keeps the claim to PersistentVolumes
                                        with matching labels.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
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
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      description: StorageClassName is the claim's
                                        storage class. Unset means the default class,
                                        and empty means none.
                                      type: string
                                    volumeMode:
                                      description: VolumeMode is Filesystem or Block.
                                        When unset, the storage class decides.
                                      type: string
                                    volumeName:
                                      description: VolumeName binds the claim to one
                                        PersistentVolume.
                                      type: string
                                  type: object
                              type: object
                            status:
                              description: Status is ignored.
                              properties:
                                claimName:
                                  description: ClaimName is the name of the PersistentVolumeClaim.
                                  type: string
                                conditions:
                                  description: Conditions are Bound, for the claim;
                                    Running, for the transfer; and Ready.
                                  items:
                                    description: Condition is one aspect of a resource's
                                      state, in the form that the SSP and CDI kinds
                                      use.
                                    properties:
                                      lastHeartbeatTime:
                                        description: |-
                                          LastHeartbeatTime is when the status, reason or message last changed.
                                          It stands still at rest, so it is no sign of life.
                                        format: date-time
                                        type: string
                                      lastTransitionTime:
                                        description: LastTransitionTime is when the
                                          status last changed.
                                        format: date-time
                                        type: string
                                      message:
                                        description: Message gives the cause for people.
                                        type: string
                                      reason:
                                        description: Reason gives the cause in one
                                          word, for programs.
                                        type: string
                                      status:
                                        description: Status is True, False or Unknown.
                                        type: string
                                      type:
                                        description: Type names the aspect, such as
                                          Available.
                                        type: string
                                    required:
                                    - status
                                    - type
                                    type: object
                                  type: array
                                phase:
                                  description: Phase is the current step. Succeeded
                                    means that the volume is ready for use.
                                  type: string
                                progress:
                                  description: Progress is the share of the data that
                                    has been copied, such as 42.0%, or N/A.
                                  type: string
                                restartCount:
                                  description: RestartCount is how often the pod that
                                    moves the data has restarted.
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
                      description: Status says where the template came from, and how
                        its image is doing.
                      properties:
                        commonTemplate:
                          description: CommonTemplate is true for a built-in image.
                          type: boolean
                        conditions:
                          description: Conditions are UpToDate, and Deployed while
                            the template is withheld from SSP.
                          items:
                            description: Condition contains details for one aspect
                              of the current state of this API Resource.
                            properties:
                              lastTransitionTime:
                                description: |-
                                  lastTransitionTime is the last time the condition transitioned from one status to another.
                                  This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                                format: date-time
                                type: string
                              message:
                                description: |-
                                  message is a human readable message indicating details about the transition.
                                  This may be an empty string.
                                maxLength: 32768
                                type: string
                              observedGeneration:
                                description: |-
                                  observedGeneration represents the .metadata.generation that the condition was set based upon.
                                  For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                                  with respect to the current state of the instance.
                                format: int64
                                minimum: 0
                                type: integer
                              reason:
                                description: |-
                                  reason contains a programmatic identifier indicating the reason for the condition's last transition.
                                  Producers of specific condition types may define expected values and meanings for this field,
                                  and whether the values are considered a guaranteed API.
                                  The value should be a CamelCase string.
                                  This field may not be empty.
                                maxLength: 1024
                                minLength: 1
                                pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                                type: string
                              status:
                                description: status of the condition, one of True,
                                  False, Unknown.
                                enum:
                                - "True"
                                - "False"
                                - Unknown
                                type: string
                              type:
                                description: type of condition in CamelCase or in
                                  foo.example.com/CamelCase.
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
                          description: Modified is true for a built-in image that
                            the spec overrides.
                          type: boolean
                        originalSupportedArchitectures:
                          description: |-
                            OriginalSupportedArchitectures are the image's architectures, separated by commas,
                            before they were narrowed to those of the cluster.
                          type: string
                      type: object
                  type: object
                type: array
              dataImportSchedule:
                description: |-
                  DataImportSchedule is the cron schedule of the built-in golden images. It is picked once,
                  so that not all clusters call on the registry at the same time.
                type: string
              infrastructureHighlyAvailable:
                description: |-
                  InfrastructureHighlyAvailable says whether the cluster has at least two worker nodes. If no node has
                  the worker role, those that can run virtual machines count.
                type: boolean
              nodeInfo:
                description: NodeInfo lists the CPU architectures of the nodes.
                properties:
                  controlPlaneArchitectures:
                    description: ControlPlaneArchitectures are those of the control-plane
                      nodes.
                    items:
                      type: string
                    type: array
                  workloadsArchitectures:
                    description: WorkloadsArchitectures are those of the nodes that
                      may run virtual machines.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status is about.
                format: int64
                type: integer
              relatedObjects:
                description: RelatedObjects points to the objects that the operator
                  manages.
                items:
                  description: ObjectReference contains enough information to let
                    you inspect or modify the referred object.
                  properties:
                    apiVersion:
                      description: API version of the referent.
                      type: string
                    fieldPath:
                      description: |-
                        If referring to a piece of an object instead of an entire object, this string
                        should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                        For example, if the object reference is to a container within a pod, this would take on a value like:
                        "spec.containers{name}" (where "name" refers to the name of the container that triggered
                        the event) or if no container name is specified "spec.containers[2]" (container with
                        index 2 in this pod). This syntax is chosen only to have some well-defined way of
                        referencing a part of an object.
                      type: string
                    kind:
                      description: |-
                        Kind of the referent.
                        More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                      type: string
                    name:
                      description: |-
                        Name of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                    namespace:
                      description: |-
                        Namespace of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                      type: string
                    resourceVersion:
                      description: |-
                        Specific resourceVersion to which this reference is made, if any.
                        More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                      type: string
                    uid:
                      description: |-
                        UID of the referent.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
                x-kubernetes-list-type: atomic
              systemHealthStatus:
                description: 'SystemHealthStatus sums up the conditions: healthy,
                  warning or error.'
                type: string
              versions:
                description: Versions has one entry, named operator, for the installed
                  version. It moves when an upgrade ends.
                items:
                  description: Version is the version of one part of the stack.
                  properties:
                    name:
                      description: Name says which part.
                      type: string
                    version:
                      description: Version is that part's version.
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
