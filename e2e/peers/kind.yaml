# The cluster of the tests with booted guests. They drain the worker and power it off.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
  - role: control-plane
  - role: worker
