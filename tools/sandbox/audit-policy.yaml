apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  # The control plane's own housekeeping would be most of the log.
  - level: None
    users: [system:apiserver]
  - level: None
    users: [system:kube-controller-manager]
    verbs: [get, list, watch]
  - level: Metadata
