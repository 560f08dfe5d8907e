# The webhooks fail open, so that a dead operator blocks no repair and no uninstall. The operator fills in the caBundle itself.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: hco-operator
webhooks:
  - name: hyperconverged.hco.kubevirt.io
    clientConfig:
      service:
        name: hco-operator-webhook
        namespace: kubevirt-hyperconverged
        path: /validate-hyperconverged
    rules:
      - apiGroups: [hco.kubevirt.io]
        # A version that is not listed would be converted for the webhook, and that cannot fail open.
        apiVersions: [v1, v1beta1]
        resources: [hyperconvergeds]
        operations: [CREATE, UPDATE, DELETE]
    matchConditions:
      - name: not-being-deleted
        expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
      - name: configuration-changes
        # Some annotations configure the components too.
        expression: >-
          request.operation != 'UPDATE' || object.?spec != oldObject.?spec ||
          [object, oldObject].exists(o, o.metadata.?annotations.orValue({}).exists(key,
            (key.matches('(/jsonpatch|-only-fields)$') || key.matches('^hco.kubevirt.io/(tuningPolicy$|alerts$|runbook-url$|deploy)') ||
              key.startsWith('pause.hco.kubevirt.io/')) &&
            object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]))
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  # virt-operator's namespace is known only at run time, so the operator hears of every deletion.
  - name: namespace.hco.kubevirt.io
    clientConfig:
      service:
        name: hco-operator-webhook
        namespace: kubevirt-hyperconverged
        path: /validate-deletion
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [DELETE]
    matchConditions:
      - name: not-being-deleted
        expression: "!has(oldObject.metadata.deletionTimestamp)"
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: crd.hco.kubevirt.io
    clientConfig:
      service:
        name: hco-operator-webhook
        namespace: kubevirt-hyperconverged
        path: /validate-deletion
    rules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [DELETE]
    matchConditions:
      - name: not-being-deleted
        expression: "!has(oldObject.metadata.deletionTimestamp)"
      - name: of-the-stack
        expression: oldObject.metadata.name.endsWith('.kubevirt.io')
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: component.hco.kubevirt.io
    clientConfig:
      service:
        name: hco-operator-webhook
        namespace: kubevirt-hyperconverged
        path: /validate-deletion
    rules:
      - apiGroups: [kubevirt.io]
        apiVersions: [v1]
        resources: [kubevirts]
        operations: [DELETE]
      - apiGroups: [cdi.kubevirt.io]
        apiVersions: [v1beta1]
        resources: [cdis]
        operations: [DELETE]
      - apiGroups: [aaq.kubevirt.io]
        apiVersions: [v1alpha1]
        resources: [aaqs]
        operations: [DELETE]
    matchConditions:
      - name: not-being-deleted
        expression: "!has(oldObject.metadata.deletionTimestamp)"
    failurePolicy: Ignore
    timeoutSeconds: 5
    sideEffects: None
    admissionReviewVersions: [v1]
---
apiVersion: v1
kind: Service
metadata:
  name: hco-operator-webhook
  namespace: kubevirt-hyperconverged
spec:
  selector:
    app.kubernetes.io/name: hco-operator
  ports:
    - name: webhook
      port: 443
      targetPort: 9443
  # An operator that is unready because the stack is broken can still check the edit that mends it.
  publishNotReadyAddresses: true
