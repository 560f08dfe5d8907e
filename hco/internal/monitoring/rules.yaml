# The spec of the PrometheusRule. Each alert has a section of that name in docs/troubleshooting.md.
groups:
  - name: keelson
    rules:
      - alert: KeelsonOwnershipContested
        expr: max by (writer) (keelson_contested_fields) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Another writer keeps changing fields of {{ $labels.writer }}. Run kubectl hco status.
      - alert: KeelsonComponentUnhealthy
        # A rollout may take long, and is Degraded once it has failed or missed its deadline.
        expr: >-
          min by (component) (keelson_component_healthy) == 0 unless on () keelson_pending_deletion_seconds > 0
          unless on () (keelson_condition{type="Progressing"} == 1 and on () keelson_condition{type="Degraded"} == 0)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.component }} is silent or unhealthy. Run kubectl hco status."
      - alert: KeelsonUninstallStuck
        expr: max(keelson_pending_deletion_seconds) > 600
        labels: {severity: warning}
        annotations:
          summary: The HyperConverged was deleted more than 10 minutes ago, and is still there. Run kubectl hco status.
      - alert: KeelsonReconcileFailing
        expr: min(keelson_condition{type="ReconcileComplete"}) == 0 unless on () keelson_pending_deletion_seconds > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: HCO cannot write a component. Run kubectl hco status.
      - alert: KeelsonOperatorNotReady
        expr: min(keelson_operator_ready) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: hco-operator is not ready, so an install or upgrade cannot finish. Run kubectl hco status.
      - alert: KeelsonOperatorDown
        expr: absent(kubevirt_hco_hyperconverged_cr_exists)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: hco-operator cannot be scraped, so Keelson's other alerts are blind.
      - alert: HCOOperatorConditionsUnhealthy
        expr: max(kubevirt_hco_system_health_status) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The HyperConverged is not healthy. Run kubectl hco status.
      - alert: KubeVirtCRModified
        expr: sum by (component_name) (increase(kubevirt_hco_out_of_band_modifications_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: HCO has undone an edit of {{ $labels.component_name }}. Edit the HyperConverged instead.
      - alert: UnsupportedHCOModification
        expr: max by (annotation_name) (kubevirt_hco_unsafe_modifications) > 0
        labels: {severity: info}
        annotations:
          summary: The annotation {{ $labels.annotation_name }} patches a component.
      - alert: SSPFailingToReconcile
        expr: max(kubevirt_ssp_operator_reconcile_succeeded) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The requests of ssp-operator keep failing. Run kubectl hco status.
