# A stock cluster but for the audit log, and a control plane that copes with a small, busy machine.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
  - role: control-plane
    extraMounts:
      - hostPath: %q
        containerPath: /audit
kubeadmConfigPatches:
  # kind turns these maps into the lists that newer versions of kubeadm want.
  - |
    kind: ClusterConfiguration
    apiServer:
      extraArgs:
        audit-policy-file: /audit/policy.yaml
        audit-log-path: /audit/audit.log
        audit-log-maxsize: "1000000" # megabytes: never rotate under the reader
      extraVolumes:
        - {name: audit, hostPath: /audit, mountPath: /audit}
    controllerManager:
      extraArgs:
        leader-elect: "false"
        kube-api-qps: "500" # nearly every test waits for a namespace to be emptied
        kube-api-burst: "500"
    scheduler:
      extraArgs:
        leader-elect: "false"
    etcd:
      local:
        extraArgs:
          unsafe-no-fsync: "true"
