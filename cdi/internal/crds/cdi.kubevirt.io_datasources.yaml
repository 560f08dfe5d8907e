---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: datasources.cdi.kubevirt.io
spec:
  group: cdi.kubevirt.io
  names:
    categories:
    - all
    kind: DataSource
    listKind: DataSourceList
    plural: datasources
    shortNames:
    - das
    singular: datasource
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.source.*.name
      name: Source
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: DataSource is a lasting name for a disk image, whichever volume
          holds it at the moment.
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
            description: Spec says where the image is.
            properties:
              source:
                description: Source points to the image with one of its fields. It
                  is empty until a cron's first import ends.
                properties:
                  dataSource:
                    description: DataSource makes this an alias of another DataSource
                      in the same namespace, which is no alias itself.
                    properties:
                      name:
                        description: Name is that of the object.
                        type: string
                      namespace:
                        description: Namespace is that of the object. Empty means
                          that of the object that points to it.
                        type: string
                    required:
                    - name
                    - namespace
                    type: object
                  pvc:
                    description: PVC is a PersistentVolumeClaim that holds the image.
                    properties:
                      name:
                        description: Name is that of the object.
                        type: string
                      namespace:
                        description: Namespace is that of the object. Empty means
                          that of the object that points to it.
                        type: string
                    required:
                    - name
                    - namespace
                    type: object
                  snapshot:
                    description: Snapshot is a VolumeSnapshot that holds the image.
                    properties:
                      name:
                        description: Name is that of the object.
                        type: string
                      namespace:
                        description: Namespace is that of the object. Empty means
                          that of the object that points to it.
                        type: string
                    required:
                    - name
                    - namespace
                    type: object
                type: object
            required:
            - source
            type: object
          status:
            description: Status says whether the image can be used. It is no subresource,
              so writing it raises the generation.
            properties:
              conditions:
                description: Conditions hold Ready, whose reason says what is missing.
                items:
                  description: Condition is one aspect of a resource's state, in the
                    form that the SSP and CDI kinds use.
                  properties:
                    lastHeartbeatTime:
                      description: |-
                        LastHeartbeatTime is when the status, reason or message last changed.
                        It stands still at rest, so it is no sign of life.
                      format: date-time
                      type: string
                    lastTransitionTime:
                      description: LastTransitionTime is when the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: Message gives the cause for people.
                      type: string
                    reason:
                      description: Reason gives the cause in one word, for programs.
                      type: string
                    status:
                      description: Status is True, False or Unknown.
                      type: string
                    type:
                      description: Type names the aspect, such as Available.
                      type: string
                  required:
                  - status
                  - type
                  type: object
                type: array
              source:
                description: Source is the claim or snapshot that the spec leads to.
                  It is empty while that is not ready.
                properties:
                  dataSource:
                    description: DataSource makes this an alias of another DataSource
                      in the same namespace, which is no alias itself.
                    properties:
                      name:
                        description: Name is that of the object.
                        type: string
                      namespace:
                        description: Namespace is that of the object. Empty means
                          that of the object that points to it.
                        type: string
                    required:
                    - name
                    - namespace
                    type: object
                  pvc:
                    description: PVC is a PersistentVolumeClaim that holds the image.
                    properties:
                      name:
                        description: Name is that of the object.
                        type: string
                      namespace:
                        description: Namespace is that of the object. Empty means
                          that of the object that points to it.
                        type: string
                    required:
                    - name
                    - namespace
                    type: object
                  snapshot:
                    description: Snapshot is a VolumeSnapshot that holds the image.
                    properties:
                      name:
                        description: Name is that of the object.
                        type: string
                      namespace:
                        description: Namespace is that of the object. Empty means
                          that of the object that points to it.
                        type: string
                    required:
                    - name
                    - namespace
                    type: object
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
