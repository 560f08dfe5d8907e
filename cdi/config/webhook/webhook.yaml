# The webhooks fail open, and the operator checks everything again. It fills in the caBundle itself.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: cdi-operator
webhooks:
  - name: cdi.cdi.kubevirt.io
    clientConfig:
      service:
        name: cdi-operator-webhook
        namespace: kubevirt-hyperconverged
        path: /validate-cdi
    rules:
      - apiGroups: [cdi.kubevirt.io]
        apiVersions: [v1beta1]
        resources: [cdis]
        operations: [DELETE]
    matchConditions:
      - name: not-being-deleted
        expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: dataimportcron.cdi.kubevirt.io
    clientConfig:
      service:
        name: cdi-operator-webhook
        namespace: kubevirt-hyperconverged
        path: /validate-dataimportcron
    rules:
      - apiGroups: [cdi.kubevirt.io]
        apiVersions: [v1beta1]
        resources: [dataimportcrons]
        operations: [CREATE]
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
---
apiVersion: v1
kind: Service
metadata:
  name: cdi-operator-webhook
  namespace: kubevirt-hyperconverged
spec:
  selector:
    app.kubernetes.io/name: cdi-operator
  ports:
    - name: webhook
      port: 443
      targetPort: 9443
