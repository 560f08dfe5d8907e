# Only what tests judge, or what explains a failure. Everything else would be most of the log.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    userGroups: ["system:serviceaccounts:kubevirt-hyperconverged"]
  - level: Metadata
    users: [kubernetes-admin]
    verbs: [create, update, patch, delete, deletecollection]
  # The reader's own request, by which it knows that it has caught up.
  - level: Metadata
    nonResourceURLs: [/livez/ping]
