# For 'make test-alerts'. Each fault begins after 10 minutes and ends after 40.
rule_files: [rules.yaml]
tests:
  - name: label loop
    interval: 1m
    input_series:
      - {series: 'keelson_contested_fields{writer="ssp"}', values: 0x9 1x29 0x20}
    alert_rule_test:
      - {eval_time: 14m, alertname: KeelsonOwnershipContested}
      - eval_time: 16m
        alertname: KeelsonOwnershipContested
        exp_alerts:
          - exp_labels: {severity: warning, writer: ssp}
            exp_annotations:
              summary: Another writer keeps changing fields of ssp. Run kubectl hco status.
              description: For 5 minutes, another writer has kept undoing what Keelson writes. The status names the object, the field and that writer.
      - {eval_time: 55m, alertname: KeelsonOwnershipContested}
  - name: silent after redeploy
    interval: 1m
    input_series:
      - {series: 'keelson_component_healthy{component="SSP"}', values: 1x9 0x29 1x20}
      - {series: 'keelson_component_healthy{component="CDI"}', values: 1x60}
      - {series: 'keelson_pending_deletion_seconds', values: 0x60}
    alert_rule_test:
      - {eval_time: 19m, alertname: KeelsonComponentUnhealthy}
      - eval_time: 21m
        alertname: KeelsonComponentUnhealthy
        exp_alerts:
          - exp_labels: {severity: critical, component: SSP}
            exp_annotations:
              summary: SSP is silent or unhealthy. Run kubectl hco status.
              description: For 10 minutes, SSP has not been healthy, so virtual machines or their images may be affected.
      - {eval_time: 55m, alertname: KeelsonComponentUnhealthy}
  - name: a long rollout, which fails after 40 minutes
    interval: 1m
    input_series:
      - {series: 'keelson_component_healthy{component="KubeVirt"}', values: 1x9 0x50}
      - {series: 'keelson_condition{type="Progressing"}', values: 0x9 1x50}
      - {series: 'keelson_condition{type="Degraded"}', values: 0x39 1x20}
    alert_rule_test:
      - {eval_time: 39m, alertname: KeelsonComponentUnhealthy}
      - eval_time: 55m
        alertname: KeelsonComponentUnhealthy
        exp_alerts:
          - exp_labels: {severity: critical, component: KubeVirt}
            exp_annotations:
              summary: KubeVirt is silent or unhealthy. Run kubectl hco status.
              description: For 10 minutes, KubeVirt has not been healthy, so virtual machines or their images may be affected.
  - name: deletion hangs
    interval: 1m
    input_series:
      - {series: 'keelson_pending_deletion_seconds', values: 0x9 0+60x29 0x20}
    alert_rule_test:
      - {eval_time: 19m, alertname: KeelsonUninstallStuck}
      - eval_time: 22m
        alertname: KeelsonUninstallStuck
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The HyperConverged was deleted more than 10 minutes ago, and is still there. Run kubectl hco status.
              description: Workloads or a kind that does not answer block the uninstall, or a finalizer holds a component.
      - {eval_time: 55m, alertname: KeelsonUninstallStuck}
  - name: an uninstall makes no component unhealthy
    interval: 1m
    input_series:
      - {series: 'keelson_component_healthy{component="SSP"}', values: 1x9 0x29 1x20}
      - {series: 'keelson_pending_deletion_seconds', values: 0x9 0+60x29 0x20}
    alert_rule_test:
      - {eval_time: 30m, alertname: KeelsonComponentUnhealthy}
  - name: ready while failing
    interval: 1m
    input_series:
      - {series: 'keelson_condition{type="ReconcileComplete"}', values: 1x9 0x29 1x20}
      - {series: 'keelson_condition{type="Degraded"}', values: 0x60}
      - {series: 'keelson_pending_deletion_seconds', values: 0x60}
    alert_rule_test:
      - {eval_time: 14m, alertname: KeelsonReconcileFailing}
      - eval_time: 16m
        alertname: KeelsonReconcileFailing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: HCO cannot write a component. Run kubectl hco status.
              description: For 5 minutes, changes to the HyperConverged have not reached a component. Its last good version keeps running.
      - {eval_time: 55m, alertname: KeelsonReconcileFailing}
  - name: stuck installing
    interval: 1m
    input_series:
      - {series: 'keelson_operator_ready', values: 1x9 0x29 1x20}
    alert_rule_test:
      - {eval_time: 19m, alertname: KeelsonOperatorNotReady}
      - eval_time: 21m
        alertname: KeelsonOperatorNotReady
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: hco-operator is not ready, so an install or upgrade cannot finish. Run kubectl hco status.
              description: For 10 minutes, hco-operator has failed its readiness check because of a lasting fault, which its status names.
      - {eval_time: 55m, alertname: KeelsonOperatorNotReady}
  - name: no operator
    interval: 1m
    input_series:
      - {series: 'kubevirt_hco_hyperconverged_cr_exists', values: 1x9 stale _x29 1x20}
    alert_rule_test:
      - {eval_time: 14m, alertname: KeelsonOperatorDown}
      - eval_time: 16m
        alertname: KeelsonOperatorDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: hco-operator cannot be scraped, so Keelson's other alerts are blind.
              description: For 5 minutes, Prometheus has had no metrics from hco-operator. Either it is not running, and nothing is repaired, or the scrape fails.
      - {eval_time: 55m, alertname: KeelsonOperatorDown}
  - name: unhealthy
    interval: 1m
    input_series:
      - {series: 'kubevirt_hco_system_health_status', values: 0x9 1x29 0x20}
    alert_rule_test:
      - {eval_time: 19m, alertname: HCOOperatorConditionsUnhealthy}
      - eval_time: 21m
        alertname: HCOOperatorConditionsUnhealthy
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The HyperConverged is not healthy. Run kubectl hco status.
              description: For 10 minutes, the HyperConverged has been unavailable, degraded or progressing.
      - {eval_time: 55m, alertname: HCOOperatorConditionsUnhealthy}
  - name: an edit by hand
    interval: 1m
    input_series:
      - {series: 'kubevirt_hco_out_of_band_modifications_total{component_name="cdi/a"}', values: 0x9 1x50}
    alert_rule_test:
      - {eval_time: 9m, alertname: KubeVirtCRModified}
      - eval_time: 11m
        alertname: KubeVirtCRModified
        exp_alerts:
          - exp_labels: {severity: warning, component_name: cdi/a}
            exp_annotations:
              summary: HCO has undone an edit of cdi/a. Edit the HyperConverged instead.
              description: In the last 10 minutes, someone edited cdi/a directly. Its Overwritten event names the field and who set it.
      - {eval_time: 55m, alertname: KubeVirtCRModified}
  - name: a patch
    interval: 1m
    input_series:
      - {series: 'kubevirt_hco_unsafe_modifications{annotation_name="a"}', values: 0x9 1x29 0x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: UnsupportedHCOModification}
      - eval_time: 11m
        alertname: UnsupportedHCOModification
        exp_alerts:
          - exp_labels: {severity: info, annotation_name: a}
            exp_annotations:
              summary: The annotation a patches a component.
              description: A JSON patch changes a component in a way that no release is tested with. Check that it still applies before an upgrade.
      - {eval_time: 55m, alertname: UnsupportedHCOModification}
  - name: SSP fails
    interval: 1m
    input_series:
      - {series: 'kubevirt_ssp_operator_reconcile_succeeded', values: 1x9 0x29 1x20}
    alert_rule_test:
      - {eval_time: 14m, alertname: SSPFailingToReconcile}
      - eval_time: 16m
        alertname: SSPFailingToReconcile
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The requests of ssp-operator keep failing. Run kubectl hco status.
              description: For 5 minutes, requests of ssp-operator have failed, so golden images and templates may not be as the spec says.
      - {eval_time: 55m, alertname: SSPFailingToReconcile}
  - name: ssp-operator dies, and later the stub
    interval: 1m
    input_series:
      - {series: 'keelson_component_operator_down{component="SSP"}', values: 0x9 1x29 0x20}
      - {series: 'keelson_component_operator_down{component="CDI"}', values: 0x39 1x20}
    alert_rule_test:
      - {eval_time: 14m, alertname: KeelsonSSPOperatorDown}
      - eval_time: 16m
        alertname: KeelsonSSPOperatorDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: ssp-operator is not running. Look at its Deployment.
              description: For 5 minutes, golden images, templates and their validator have been neither updated nor repaired.
      - {eval_time: 55m, alertname: KeelsonSSPOperatorDown}
      - {eval_time: 44m, alertname: KeelsonCDIOperatorDown}
      - eval_time: 46m
        alertname: KeelsonCDIOperatorDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Keelson's cdi-operator is not running. Look at its Deployment.
              description: For 5 minutes, no DataVolume, DataSource or DataImportCron has been served.
  - name: a rollout with a deadline of 20 minutes, as two replicas report it
    interval: 1m
    input_series:
      - {series: 'keelson_component_rollout_seconds{component="KubeVirt", pod="a"}', values: 0x9 0+60x29 0x20}
      - {series: 'keelson_component_rollout_seconds{component="KubeVirt", pod="b"}', values: 0x9 0+60x29 0x20}
      - {series: 'keelson_component_rollout_seconds{component="CDI", pod="a"}', values: 0x60}
      - {series: 'keelson_rollout_deadline_seconds{pod="a"}', values: 1200x60}
      - {series: 'keelson_rollout_deadline_seconds{pod="b"}', values: 1200x60}
    alert_rule_test:
      - {eval_time: 25m, alertname: KeelsonRolloutTooLong}
      - eval_time: 26m
        alertname: KeelsonRolloutTooLong
        exp_alerts:
          - exp_labels: {severity: warning, component: KubeVirt}
            exp_annotations:
              summary: The rollout of KubeVirt takes too long. Run kubectl hco status.
              description: It has lasted 16m 0s, which is more than three quarters of the rollout deadline.
      - {eval_time: 55m, alertname: KeelsonRolloutTooLong}
  - name: an image that has been outdated for 48 hours after 10 minutes
    interval: 1m
    input_series:
      - {series: 'keelson_golden_image_outdated_seconds{data_import_cron_name="a", managed_data_source_name="b"}', values: 172200+60x39 0x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: KeelsonGoldenImageStale}
      - eval_time: 11m
        alertname: KeelsonGoldenImageStale
        exp_alerts:
          - exp_labels: {severity: warning, data_import_cron_name: a, managed_data_source_name: b}
            exp_annotations:
              summary: The golden image a is stale. Run kubectl hco status.
              description: For more than 48 hours, the DataSource b has given new virtual machines an old image, or none.
      - {eval_time: 55m, alertname: KeelsonGoldenImageStale}
  - name: a pause, which begins after 10 minutes and ends after 25 hours
    interval: 5m
    input_series:
      - {series: 'keelson_paused_seconds', values: 0x1 1+300x297 0x10}
      - {series: 'kubevirt_hco_system_health_status', values: 0x1 1x297 0x10}
      - {series: 'keelson_condition{type="Degraded"}', values: 0x310}
    alert_rule_test:
      - {eval_time: 2h, alertname: HCOOperatorConditionsUnhealthy}
      - {eval_time: 24h, alertname: KeelsonPauseForgotten}
      - eval_time: 24h15m
        alertname: KeelsonPauseForgotten
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The stack or a part of it has been paused for more than a day. Run kubectl hco status.
              description: For more than 24 hours, what is paused has been neither updated nor repaired, and Keelson cannot be upgraded.
      - {eval_time: 25h15m, alertname: KeelsonPauseForgotten}
  - name: a node reboots, and later dies
    interval: 30s
    input_series:
      - {series: 'keelson_nodes_down{pod="leader"}', values: 0x3 1x2 0x12 1x19 0x5}
      - {series: 'keelson_nodes_down{pod="standby"}', values: 0x3 1x2 0x12 1x19 0x5}
    alert_rule_test:
      - {eval_time: 3m, alertname: KeelsonNodeDown}
      - {eval_time: 5m, alertname: KeelsonNodeDown}
      - eval_time: 13m
        alertname: KeelsonNodeDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: A node is down, and its machines do not restart by themselves. Run kubectl hco status.
              description: For 2 minutes, 1 of the nodes have been silent or unable to run pods.
      - {eval_time: 21m, alertname: KeelsonNodeDown}
  - name: an upgrade moves all machines but two
    interval: 5m
    input_series:
      - {series: 'keelson_outdated_machines', values: 0 40 20 2x300 0x5}
    alert_rule_test:
      - {eval_time: 23h, alertname: KeelsonMachinesOutdated}
      - eval_time: 24h15m
        alertname: KeelsonMachinesOutdated
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Machines still run on an old launcher. Run kubectl hco status.
              description: For 24 hours, 2 of the running machines have lacked the fixes of the installed KubeVirt.
      - {eval_time: 25h30m, alertname: KeelsonMachinesOutdated}
  - name: a pause hides no outage
    interval: 1m
    input_series:
      - {series: 'keelson_paused_seconds', values: 1+60x60}
      - {series: 'kubevirt_hco_system_health_status', values: 1x9 2x29 1x20}
      - {series: 'keelson_condition{type="Degraded"}', values: 0x60}
    alert_rule_test:
      - eval_time: 21m
        alertname: HCOOperatorConditionsUnhealthy
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The HyperConverged is not healthy. Run kubectl hco status.
              description: For 10 minutes, the HyperConverged has been unavailable, degraded or progressing.
  - name: a HyperConverged that is gone for more than an hour
    interval: 1m
    input_series:
      - {series: 'kubevirt_hco_hyperconverged_cr_exists', values: 1x9 0x69 1x9}
    alert_rule_test:
      - {eval_time: 69m, alertname: HCOInstallationIncomplete}
      - eval_time: 71m
        alertname: HCOInstallationIncomplete
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: hco-operator runs, and there is no HyperConverged. Run kubectl hco status.
              description: For an hour, nothing has updated or repaired the stack, since it has no HyperConverged.
      - {eval_time: 85m, alertname: HCOInstallationIncomplete}
  - name: golden images and their architectures
    interval: 1m
    input_series:
      - {series: 'kubevirt_hco_dataimportcrontemplate_with_supported_architectures{data_import_cron_name="a-cron", managed_data_source_name="a"}', values: 1x9 0x29 1x20}
      - {series: 'kubevirt_hco_dataimportcrontemplate_with_architecture_annotation{data_import_cron_name="b-cron", managed_data_source_name="b"}', values: 1x9 0x29 1x20}
    alert_rule_test:
      - eval_time: 16m
        alertname: HCOGoldenImageWithNoSupportedArchitecture
        exp_alerts:
          - exp_labels: {severity: warning, data_import_cron_name: a-cron, managed_data_source_name: a}
            exp_annotations:
              summary: No node can boot the golden image a-cron.
              description: It names no architecture that a workload node has, so it is not imported for the DataSource a.
      - eval_time: 16m
        alertname: HCOGoldenImageWithNoArchitectureAnnotation
        exp_alerts:
          - exp_labels: {severity: warning, data_import_cron_name: b-cron, managed_data_source_name: b}
            exp_annotations:
              summary: The golden image b-cron names no architecture.
              description: A virtual machine from the DataSource b may get a disk that its node cannot boot.
      - {eval_time: 55m, alertname: HCOGoldenImageWithNoSupportedArchitecture}
      - {eval_time: 55m, alertname: HCOGoldenImageWithNoArchitectureAnnotation}
  - name: a second architecture joins, and the golden images are turned off after 40 minutes
    interval: 1m
    input_series:
      - {series: 'kubevirt_hco_multi_arch_boot_images_enabled', values: 0x60}
      - {series: 'keelson_workload_architectures', values: 1x9 2x50}
      - {series: 'keelson_golden_image_up_to_date{data_import_cron_name="a-cron"}', values: 1x39}
    alert_rule_test:
      - {eval_time: 9m, alertname: HCOMultiArchGoldenImagesDisabled}
      - eval_time: 16m
        alertname: HCOMultiArchGoldenImagesDisabled
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The nodes have several architectures, and each golden image is imported for only one.
              description: A virtual machine from a golden image may get a disk that its node cannot boot.
      - {eval_time: 55m, alertname: HCOMultiArchGoldenImagesDisabled}
  - name: a machine type that two nodes call deprecated
    interval: 1m
    input_series:
      - {series: 'kubevirt_vm_info{namespace="shop", name="old", machine_type="q35-1"}', values: 1x20}
      - {series: 'kubevirt_vm_info{namespace="shop", name="new", machine_type="q35-2"}', values: 1x20}
      - {series: 'kubevirt_node_deprecated_machine_types{node="a", machine_type="q35-1"}', values: 1x20}
      - {series: 'kubevirt_node_deprecated_machine_types{node="b", machine_type="q35-1"}', values: 1x20}
    alert_rule_test:
      - eval_time: 6m
        alertname: DeprecatedMachineType
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, name: old, machine_type: q35-1}
            exp_annotations:
              summary: The virtual machine shop/old has a deprecated machine type.
              description: A later KubeVirt may drop q35-1, and the machine would then not start.
  - name: the health of the whole, as a peer warns, then fails, and hco-operator dies
    interval: 1m
    input_series:
      - {series: 'kubevirt_hco_system_health_status{pod="a"}', values: 0 0 0 1 0 stale}
      - {series: 'kubevirt_hco_hyperconverged_cr_exists{pod="a"}', values: 1 1 1 1 1 stale}
      - {series: 'ALERTS{alertstate="firing", kubernetes_operator_part_of="kubevirt", operator_health_impact="warning"}', values: _ 1 1 stale}
      - {series: 'ALERTS{alertstate="firing", kubernetes_operator_part_of="kubevirt", operator_health_impact="critical"}', values: _ _ 1 stale}
    promql_expr_test:
      - {eval_time: 0m, expr: &health 'sum by (name) (kubevirt_hyperconverged_operator_health_status)', exp_samples: [{labels: &name '{name="kubevirt-hyperconverged"}', value: 0}]}
      - {eval_time: 1m, expr: *health, exp_samples: [{labels: *name, value: 1}]}
      - {eval_time: 2m, expr: *health, exp_samples: [{labels: *name, value: 2}]}
      - {eval_time: 3m, expr: *health, exp_samples: [{labels: *name, value: 1}]}
      - {eval_time: 4m, expr: *health, exp_samples: [{labels: *name, value: 0}]}
      - {eval_time: 5m, expr: *health, exp_samples: [{labels: *name, value: 2}]}
  - name: the CPU that running machines request
    interval: 1m
    input_series:
      - {series: 'kube_pod_container_resource_requests{resource="cpu", namespace="a", pod="virt-launcher-db", container="compute"}', values: '2'}
      - {series: 'kube_pod_container_resource_requests{resource="memory", namespace="a", pod="virt-launcher-db", container="compute"}', values: '900'}
      - {series: 'kube_pod_container_resource_requests{resource="cpu", namespace="b", pod="virt-launcher-db", container="compute"}', values: '4'}
      - {series: 'kube_pod_container_resource_requests{resource="cpu", namespace="a", pod="web", container="web"}', values: '8'}
      - {series: 'kube_pod_status_phase{phase="Running", namespace="a", pod="virt-launcher-db"}', values: '1'}
      - {series: 'kube_pod_status_phase{phase="Running", namespace="b", pod="virt-launcher-db"}', values: '0'}
      - {series: 'kube_pod_status_phase{phase="Running", namespace="a", pod="web"}', values: '1'}
    promql_expr_test:
      - {expr: 'cluster:vmi_request_cpu_cores:sum', exp_samples: [{labels: 'cluster:vmi_request_cpu_cores:sum', value: 2}]}
