---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: storageprofiles.cdi.kubevirt.io
spec:
  group: cdi.kubevirt.io
  names:
    kind: StorageProfile
    listKind: StorageProfileList
    plural: storageprofiles
    singular: storageprofile
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.provisioner
      name: Provisioner
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: StorageProfile says how to make volumes in the storage class
          of the same name. CDI makes one for each class.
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
            description: Spec is yours to edit. It overrides what CDI would choose.
            properties:
              claimPropertySets:
                description: ClaimPropertySets are the modes that the class supports,
                  the preferred first.
                items:
                  description: ClaimPropertySet is one combination of modes that a
                    storage class supports.
                  properties:
                    accessModes:
                      description: AccessModes are those of the PVC.
                      items:
                        enum:
                        - ReadWriteOnce
                        - ReadOnlyMany
                        - ReadWriteMany
                        - ReadWriteOncePod
                        type: string
                      maxItems: 4
                      type: array
                    volumeMode:
                      description: VolumeMode is that of the PVC.
                      enum:
                      - Block
                      - Filesystem
                      type: string
                  required:
                  - accessModes
                  - volumeMode
                  type: object
                maxItems: 8
                type: array
              cloneStrategy:
                description: 'CloneStrategy is the preferred way to clone: copy, snapshot
                  or csi-clone.'
                type: string
              dataImportCronSourceFormat:
                description: 'DataImportCronSourceFormat is the form in which a cron
                  keeps its imports: pvc or snapshot.'
                type: string
              snapshotClass:
                description: SnapshotClass is the VolumeSnapshotClass of the snapshots
                  that CDI takes.
                type: string
            type: object
          status:
            description: Status holds the values in force.
            properties:
              claimPropertySets:
                description: ClaimPropertySets are the modes that the class supports,
                  the preferred first.
                items:
                  description: ClaimPropertySet is one combination of modes that a
                    storage class supports.
                  properties:
                    accessModes:
                      description: AccessModes are those of the PVC.
                      items:
                        enum:
                        - ReadWriteOnce
                        - ReadOnlyMany
                        - ReadWriteMany
                        - ReadWriteOncePod
                        type: string
                      maxItems: 4
                      type: array
                    volumeMode:
                      description: VolumeMode is that of the PVC.
                      enum:
                      - Block
                      - Filesystem
                      type: string
                  required:
                  - accessModes
                  - volumeMode
                  type: object
                maxItems: 8
                type: array
              cloneStrategy:
                description: 'CloneStrategy is the preferred way to clone: copy, snapshot
                  or csi-clone.'
                type: string
              conditions:
                description: Conditions say whether a full CDI recognizes the provisioner.
                  The stub reports none.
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
              dataImportCronSourceFormat:
                description: 'DataImportCronSourceFormat is the form in which a cron
                  keeps its imports: pvc or snapshot.'
                type: string
              provisioner:
                description: Provisioner is that of the class.
                type: string
              snapshotClass:
                description: SnapshotClass is the VolumeSnapshotClass of the snapshots
                  that CDI takes.
                type: string
              storageClass:
                description: StorageClass is the name of the class.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
