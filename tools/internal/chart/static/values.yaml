# For Argo CD and Flux: renders no hook, and the HyperConverged as an ordinary object, which outlives the release.
gitops: false

# Runs virtual machines without KVM, which is slow. It adds an override to the HyperConverged.
emulation: false

# What precedes <name>-operator:<version> in every image. Empty means the registry that the chart was built for.
imageRegistry: ""
# Always, IfNotPresent or Never, for the operators and the hooks. Empty means IfNotPresent.
imagePullPolicy: ""
# Secrets in the release's namespace, as [{name: ...}], for the operators, the template validator and the hooks.
imagePullSecrets: []

# Components that must be installed besides CDI and SSP: KubeVirt, NetworkAddonsConfig, MigController, AAQ,
# FileRestoreOperator. Without one, the stack is not Available.
requiredComponents: []
# The namespace of virt-operator. Empty means that of the Deployment labelled kubevirt.io=virt-operator.
kubevirtNamespace: ""

api:
  # Whether to serve and store hco.kubevirt.io/v1, beside v1beta1.
  v1: false

# Where the operators and the hooks run. What they deploy follows hyperconverged.spec.infra and .workloads.
placement:
  # Added to kubernetes.io/os=linux.
  nodeSelector: {}
  # As in a pod.
  affinity: {}
  # As in a pod, and added to an operator's own.
  tolerations: []

certificates:
  # How long a self-issued certificate is valid, such as 720h. Empty means a year.
  lifetime: ""

hco:
  # A whole image name, which wins over imageRegistry. It must be of the chart's version. The hooks run it too.
  image: ""
  # If set, replaces the container's requests and limits.
  resources: {}
  # Your own Secret, with tls.crt, tls.key and optionally ca.crt, for hco-operator-webhook.<namespace>.svc.
  tlsSecret: ""
  # More flags, such as [--rollout-deadline=2h]. They follow the chart's own, and so win over them.
  extraArgs: []

ssp:
  # As hco.image. The template validator runs it too.
  image: ""
  # How long a golden image that is no longer wanted stays, such as 72h. Empty means 168h, which is 7 days.
  imageGracePeriod: ""
  # As hco.resources.
  resources: {}
  # As hco.tlsSecret, for ssp-operator-webhook.<namespace>.svc.
  tlsSecret: ""
  # As hco.extraArgs.
  extraArgs: []

cdi:
  # true installs the CDI stub, for a trial without the real CDI. It moves no data, and is refused beside the real one.
  # Unset, a new release has no stub, and one that has it keeps it.
  enabled: null
  # As hco.image.
  image: ""
  # As hco.resources.
  resources: {}
  # As hco.tlsSecret, for cdi-operator-webhook.<namespace>.svc.
  tlsSecret: ""
  # As hco.extraArgs.
  extraArgs: []

hyperconverged:
  # Whether the release has a HyperConverged. If not, the chart neither writes nor deletes one.
  enabled: true
  # The version in which the spec is written. hco.kubevirt.io/v1 needs api.v1.
  apiVersion: hco.kubevirt.io/v1beta1
  # The HyperConverged's annotations.
  annotations: {}
  # Its spec. The chart refuses an unknown field, and the API server checks the rest: see 'kubectl explain hyperconverged.spec'.
  spec: {}

hooks:
  # How long a hook waits before it fails with the cause. Keep it below Helm's --timeout, which is 5m by default.
  # Empty means 4m, or 14m in the chart of the whole stack.
  timeout: ""
  # If set, replaces the requests and limits, which are otherwise those of hco-operator.
  resources: {}
