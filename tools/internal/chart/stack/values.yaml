# The operators of KubeVirt and CDI. They run in the namespaces of their own manifests, and take imagePullPolicy,
# imagePullSecrets and placement from below. Each pull Secret must be in those namespaces too.
peers:
  # Where all their images are, such as mirror.example.com/kubevirt. Empty means where their manifests say.
  imageRegistry: ""
  kubevirt:
    # false leaves it out, for a cluster that has its own. One that the release has installed then stays as it is.
    enabled: true
    # One of the releases that the chart carries, such as v1.8.4. Empty means one that supports the cluster's Kubernetes.
    version: ""
  cdi:
    # As kubevirt.enabled.
    enabled: true
    # One of the releases that the chart carries. Empty means the first that it was built with.
    version: ""

