---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: cdiconfigs.cdi.kubevirt.io
spec:
  group: cdi.kubevirt.io
  names:
    kind: CDIConfig
    listKind: CDIConfigList
    plural: cdiconfigs
    singular: cdiconfig
  scope: Cluster
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          CDIConfig publishes the settings of the CDI resource to other programs, such as KubeVirt.
          CDI maintains one, named config. To change it, edit spec.config of the CDI resource.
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
            description: Spec is a copy of the CDI resource's spec.config.
            properties:
              dataVolumeTTLSeconds:
                description: 'DataVolumeTTLSeconds has no effect: finished DataVolumes
                  are kept. It is accepted for old manifests.'
                format: int32
                type: integer
              featureGates:
                description: FeatureGates names the optional features to turn on.
                items:
                  type: string
                type: array
              filesystemOverhead:
                description: FilesystemOverhead is the share of a filesystem volume
                  that is kept free of the disk image.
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
              imagePullSecrets:
                description: ImagePullSecrets are used to pull CDI's own images.
                items:
                  description: |-
                    LocalObjectReference contains enough information to let you locate the
                    referenced object inside the same namespace.
                  properties:
                    name:
                      default: ""
                      description: |-
                        Name of the referent.
                        This field is effectively required, but due to backwards compatibility is
                        allowed to be empty. Instances of this type with an empty value here are
                        almost certainly wrong.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              importProxy:
                description: ImportProxy sends imports through a proxy.
                properties:
                  HTTPProxy:
                    description: HTTPProxy is the URL of the proxy for plain HTTP.
                    type: string
                  HTTPSProxy:
                    description: HTTPSProxy is the URL of the proxy for HTTPS.
                    type: string
                  noProxy:
                    description: NoProxy lists the hosts and networks to reach directly,
                      separated by commas.
                    type: string
                  trustedCAProxy:
                    description: TrustedCAProxy names a ConfigMap, in CDI's namespace,
                      with the CA bundle that verifies the proxy.
                    type: string
                type: object
              insecureRegistries:
                description: InsecureRegistries are the registries that may be reached
                  without verified TLS.
                items:
                  type: string
                type: array
              logVerbosity:
                description: LogVerbosity sets how much CDI's pods log; higher is
                  more.
                format: int32
                type: integer
              podResourceRequirements:
                description: PodResourceRequirements are the requests and limits of
                  the pods that move data.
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
              preallocation:
                description: Preallocation makes disks take up their full size at
                  once, unless a DataVolume says otherwise.
                type: boolean
              scratchSpaceStorageClass:
                description: ScratchSpaceStorageClass is the storage class of the
                  temporary volumes that transfers need.
                type: string
              tlsSecurityProfile:
                description: |-
                  TLSSecurityProfile chooses the TLS versions and ciphers of CDI's servers. A custom profile
                  must give both of its fields here, though the list of ciphers may be empty.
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
                - message: custom needs both ciphers and minTLSVersion
                  rule: '!has(self.custom) || (has(self.custom.ciphers) && has(self.custom.minTLSVersion))'
              uploadProxyURLOverride:
                description: UploadProxyURLOverride is the upload address that clients
                  are told, in place of the discovered one.
                type: string
              webhookPvcRendering:
                description: WebhookPVCRendering controls the webhook that fills in
                  incomplete PVCs from their storage profile.
                type: string
            type: object
          status:
            description: Status holds the values in force, with defaults filled in.
              It is no subresource.
            properties:
              defaultPodResourceRequirements:
                description: DefaultPodResourceRequirements are the requests and limits
                  of the pods that move data.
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
              filesystemOverhead:
                description: FilesystemOverhead has the global share, and the share
                  of every storage class.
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
              imagePullSecrets:
                description: ImagePullSecrets are used to pull CDI's own images.
                items:
                  description: |-
                    LocalObjectReference contains enough information to let you locate the
                    referenced object inside the same namespace.
                  properties:
                    name:
                      default: ""
                      description: |-
                        Name of the referent.
                        This field is effectively required, but due to backwards compatibility is
                        allowed to be empty. Instances of this type with an empty value here are
                        almost certainly wrong.
                        More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              importProxy:
                description: ImportProxy is the proxy that imports go through.
                properties:
                  HTTPProxy:
                    description: HTTPProxy is the URL of the proxy for plain HTTP.
                    type: string
                  HTTPSProxy:
                    description: HTTPSProxy is the URL of the proxy for HTTPS.
                    type: string
                  noProxy:
                    description: NoProxy lists the hosts and networks to reach directly,
                      separated by commas.
                    type: string
                  trustedCAProxy:
                    description: TrustedCAProxy names a ConfigMap, in CDI's namespace,
                      with the CA bundle that verifies the proxy.
                    type: string
                type: object
              preallocation:
                description: Preallocation says whether disks take up their full size
                  at once.
                type: boolean
              scratchSpaceStorageClass:
                description: ScratchSpaceStorageClass is the class of temporary volumes.
                  It is empty if the chosen class does not exist.
                type: string
              uploadProxyCA:
                description: UploadProxyCA verifies the upload proxy. The stub runs
                  no proxy, and leaves it empty.
                type: string
              uploadProxyURL:
                description: UploadProxyURL is where clients send uploads.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
