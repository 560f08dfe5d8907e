# The alerts and the recording rules, in the form that promtool reads. Each alert has a section of its name in docs/alerts.md, and alerts.go adds the link.
groups:
  - name: keelson
    rules:
      - alert: KeelsonOwnershipContested
        expr: max by (writer) (keelson_contested_fields) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Another writer keeps changing fields of {{ $labels.writer }}. Run kubectl hco status.
          description: For 5 minutes, another writer has kept undoing what Keelson writes. The status names the object, the field and that writer.
      - alert: KeelsonComponentUnhealthy
        # A rollout may take long, and is Degraded once it has failed or missed its deadline.
        expr: >-
          min by (component) (keelson_component_healthy) == 0 unless on () keelson_pending_deletion_seconds > 0
          unless on () (keelson_condition{type="Progressing"} == 1 and on () keelson_condition{type="Degraded"} == 0)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.component }} is silent or unhealthy. Run kubectl hco status."
          description: For 10 minutes, {{ $labels.component }} has not been healthy, so virtual machines or their images may be affected.
      - alert: KeelsonUninstallStuck
        expr: max(keelson_pending_deletion_seconds) > 600
        labels: {severity: warning}
        annotations:
          summary: The HyperConverged was deleted more than 10 minutes ago, and is still there. Run kubectl hco status.
          description: Workloads or a kind that does not answer block the uninstall, or a finalizer holds a component.
      - alert: KeelsonReconcileFailing
        expr: min(keelson_condition{type="ReconcileComplete"}) == 0 unless on () keelson_pending_deletion_seconds > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: HCO cannot write a component. Run kubectl hco status.
          description: For 5 minutes, changes to the HyperConverged have not reached a component. Its last good version keeps running.
      - alert: KeelsonOperatorNotReady
        expr: min(keelson_operator_ready) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: hco-operator is not ready, so an install or upgrade cannot finish. Run kubectl hco status.
          description: For 10 minutes, hco-operator has failed its readiness check because of a lasting fault, which its status names.
      - alert: KeelsonOperatorDown
        expr: absent(kubevirt_hco_hyperconverged_cr_exists)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: hco-operator cannot be scraped, so Keelson's other alerts are blind.
          description: For 5 minutes, Prometheus has had no metrics from hco-operator. Either it is not running, and nothing is repaired, or the scrape fails.
      - alert: KeelsonSSPOperatorDown
        expr: max(keelson_component_operator_down{component="SSP"}) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: ssp-operator is not running. Look at its Deployment.
          description: For 5 minutes, golden images, templates and their validator have been neither updated nor repaired.
      - alert: KeelsonCDIOperatorDown
        expr: max(keelson_component_operator_down{component="CDI"}) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Keelson's cdi-operator is not running. Look at its Deployment.
          description: For 5 minutes, no DataVolume, DataSource or DataImportCron has been served.
      - alert: KeelsonRolloutTooLong
        # This warns while there is still time before the deadline makes the HyperConverged Degraded.
        expr: max by (component) (keelson_component_rollout_seconds) > on () group_left 0.75 * max(keelson_rollout_deadline_seconds)
        labels: {severity: warning}
        annotations:
          summary: The rollout of {{ $labels.component }} takes too long. Run kubectl hco status.
          description: It has lasted {{ $value | humanizeDuration }}, which is more than three quarters of the rollout deadline.
      - alert: KeelsonGoldenImageStale
        expr: max by (data_import_cron_name, managed_data_source_name) (keelson_golden_image_outdated_seconds) > 48 * 3600
        labels: {severity: warning}
        annotations:
          summary: The golden image {{ $labels.data_import_cron_name }} is stale. Run kubectl hco status.
          description: For more than 48 hours, the DataSource {{ $labels.managed_data_source_name }} has given new virtual machines an old image, or none.
      - alert: KeelsonNodeDown
        expr: max(keelson_nodes_down) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A node is down, and its machines do not restart by themselves. Run kubectl hco status.
          description: For 2 minutes, {{ $value }} of the nodes have been silent or unable to run pods.
      - alert: KeelsonMachinesOutdated
        expr: max(keelson_outdated_machines) > 0
        for: 24h
        labels: {severity: warning}
        annotations:
          summary: Machines still run on an old launcher. Run kubectl hco status.
          description: For 24 hours, {{ $value }} of the running machines have lacked the fixes of the installed KubeVirt.
      - alert: KeelsonPauseForgotten
        expr: max(keelson_paused_seconds) > 24 * 3600
        labels: {severity: warning}
        annotations:
          summary: The stack or a part of it has been paused for more than a day. Run kubectl hco status.
          description: For more than 24 hours, what is paused has been neither updated nor repaired, and Keelson cannot be upgraded.
      - alert: HCOOperatorConditionsUnhealthy
        # A pause is a warning that someone has asked for. It still fires for a stack that is unavailable or degraded.
        expr: >-
          max(kubevirt_hco_system_health_status) > 0 unless on () (max(kubevirt_hco_system_health_status) == 1
          and on () keelson_paused_seconds > 0 and on () keelson_condition{type="Degraded"} == 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The HyperConverged is not healthy. Run kubectl hco status.
          description: For 10 minutes, the HyperConverged has been unavailable, degraded or progressing.
      - alert: KubeVirtCRModified
        expr: sum by (component_name) (increase(kubevirt_hco_out_of_band_modifications_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: HCO has undone an edit of {{ $labels.component_name }}. Edit the HyperConverged instead.
          description: In the last 10 minutes, someone edited {{ $labels.component_name }} directly. Its Overwritten event names the field and who set it.
      - alert: UnsupportedHCOModification
        expr: max by (annotation_name) (kubevirt_hco_unsafe_modifications) > 0
        labels: {severity: info}
        annotations:
          summary: The annotation {{ $labels.annotation_name }} patches a component.
          description: A JSON patch changes a component in a way that no release is tested with. Check that it still applies before an upgrade.
      - alert: SSPFailingToReconcile
        expr: max(kubevirt_ssp_operator_reconcile_succeeded) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The requests of ssp-operator keep failing. Run kubectl hco status.
          description: For 5 minutes, requests of ssp-operator have failed, so golden images and templates may not be as the spec says.
      - alert: HCOInstallationIncomplete
        expr: max(kubevirt_hco_hyperconverged_cr_exists) == 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: hco-operator runs, and there is no HyperConverged. Run kubectl hco status.
          description: For an hour, nothing has updated or repaired the stack, since it has no HyperConverged.
      - alert: HCOGoldenImageWithNoSupportedArchitecture
        expr: max by (data_import_cron_name, managed_data_source_name) (kubevirt_hco_dataimportcrontemplate_with_supported_architectures) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No node can boot the golden image {{ $labels.data_import_cron_name }}.
          description: It names no architecture that a workload node has, so it is not imported for the DataSource {{ $labels.managed_data_source_name }}.
      - alert: HCOGoldenImageWithNoArchitectureAnnotation
        expr: max by (data_import_cron_name, managed_data_source_name) (kubevirt_hco_dataimportcrontemplate_with_architecture_annotation) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The golden image {{ $labels.data_import_cron_name }} names no architecture.
          description: A virtual machine from the DataSource {{ $labels.managed_data_source_name }} may get a disk that its node cannot boot.
      - alert: HCOMultiArchGoldenImagesDisabled
        expr: >-
          max(kubevirt_hco_multi_arch_boot_images_enabled) == 0
          and on () max(keelson_workload_architectures) > 1 and on () keelson_golden_image_up_to_date
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The nodes have several architectures, and each golden image is imported for only one.
          description: A virtual machine from a golden image may get a disk that its node cannot boot.
      - alert: DeprecatedMachineType
        # Both metrics are KubeVirt's.
        expr: max by (namespace, name, machine_type) (kubevirt_vm_info and on (machine_type) kubevirt_node_deprecated_machine_types)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The virtual machine {{ $labels.namespace }}/{{ $labels.name }} has a deprecated machine type.
          description: A later KubeVirt may drop {{ $labels.machine_type }}, and the machine would then not start.
  # Upstream's, under its names, for the dashboards that read them.
  - name: keelson-records
    rules:
      # KubeVirt's and CDI's alerts say whether they bear on the health. A dead hco-operator must not pass for a healthy one.
      - record: cluster:kubevirt_hco_operator_health_status:count
        expr: >-
          max(kubevirt_hco_system_health_status or 2 * absent(kubevirt_hco_hyperconverged_cr_exists)
          or ALERTS{alertstate="firing", kubernetes_operator_part_of="kubevirt", operator_health_impact="warning"}
          or 2 * ALERTS{alertstate="firing", kubernetes_operator_part_of="kubevirt", operator_health_impact="critical"})
        labels: {name: kubevirt-hyperconverged}
      - record: kubevirt_hyperconverged_operator_health_status
        expr: cluster:kubevirt_hco_operator_health_status:count
      # It goes by the pods' names, since kube-state-metrics publishes no label of a pod unless it is told to.
      - record: cluster:vmi_request_cpu_cores:sum
        expr: >-
          sum(max by (namespace, pod, container) (kube_pod_container_resource_requests{resource="cpu", pod=~"virt-launcher-.*"})
          and on (namespace, pod) kube_pod_status_phase{phase="Running"} == 1)
