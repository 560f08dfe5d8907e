# The webhooks fail open, and the operator checks everything again. It fills in the caBundle itself.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: ssp-operator
webhooks:
  - name: ssp.ssp.kubevirt.io
    clientConfig:
      service:
        name: ssp-operator-webhook
        namespace: kubevirt-hyperconverged
        path: /validate-ssp
    rules:
      - apiGroups: [ssp.kubevirt.io]
        apiVersions: [v1beta3]
        resources: [ssps]
        operations: [CREATE, UPDATE]
    matchConditions:
      - name: not-being-deleted
        expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
      - name: spec-changes
        expression: request.operation != 'UPDATE' || object.?spec != oldObject.?spec
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
---
apiVersion: v1
kind: Service
metadata:
  name: ssp-operator-webhook
  namespace: kubevirt-hyperconverged
spec:
  selector:
    app.kubernetes.io/name: ssp-operator
  ports:
    - name: webhook
      port: 443
      targetPort: 9443
