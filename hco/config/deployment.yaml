apiVersion: apps/v1
kind: Deployment
metadata:
  name: hco-operator
  namespace: kubevirt-hyperconverged
spec:
  replicas: 1
  # The pod is unready while the stack is failing. A rolling update would wait for the new one to
  # be ready, which it cannot be while the old one holds the Lease and does not mend the fault.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: hco-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: hco-operator
        keelson.dev/metrics: "true"
    spec:
      serviceAccountName: hco-operator
      nodeSelector:
        kubernetes.io/os: linux
      # No runAsUser: the image names one, and OpenShift assigns its own.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: hco-operator
        image: localhost/keelson/hco-operator:0.3.0
        imagePullPolicy: IfNotPresent
        args:
        - --leader-elect
        env:
        - name: OPERATOR_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        ports:
        - name: metrics
          containerPort: 8443
        - name: probes
          containerPort: 8081
        - name: webhook
          containerPort: 9443
        readinessProbe:
          httpGet:
            path: /readyz
            port: probes
          periodSeconds: 2
          timeoutSeconds: 2
        # Patient, because a restart does not help a busy node.
        livenessProbe:
          httpGet:
            path: /healthz
            port: probes
          periodSeconds: 10
          timeoutSeconds: 5
          failureThreshold: 6
        resources:
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: tls
          mountPath: /tmp/k8s-webhook-server/serving-certs
          readOnly: true
      volumes:
      # The user's own certificate. Without one, the operator issues its own.
      - name: tls
        secret:
          secretName: hco-operator-tls
          optional: true
