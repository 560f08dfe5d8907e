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
            exp_annotations: {summary: "Another writer keeps changing fields of ssp. Run kubectl hco status."}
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
            exp_annotations: {summary: "SSP is silent or unhealthy. Run kubectl hco status."}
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
            exp_annotations: {summary: "KubeVirt is silent or unhealthy. Run kubectl hco status."}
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
            exp_annotations: {summary: "The HyperConverged was deleted more than 10 minutes ago, and is still there. Run kubectl hco status."}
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
            exp_annotations: {summary: "HCO cannot write a component. Run kubectl hco status."}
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
            exp_annotations: {summary: "hco-operator is not ready, so an install or upgrade cannot finish. Run kubectl hco status."}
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
            exp_annotations: {summary: "hco-operator cannot be scraped, so Keelson's other alerts are blind."}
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
            exp_annotations: {summary: "The HyperConverged is not healthy. Run kubectl hco status."}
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
            exp_annotations: {summary: "HCO has undone an edit of cdi/a. Edit the HyperConverged instead."}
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
            exp_annotations: {summary: "The annotation a patches a component."}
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
            exp_annotations: {summary: "The requests of ssp-operator keep failing. Run kubectl hco status."}
      - {eval_time: 55m, alertname: SSPFailingToReconcile}
