apiVersion: apps/v1
kind: Deployment
metadata:
  name: cdi-operator
  namespace: kubevirt-hyperconverged
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: cdi-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cdi-operator
        keelson.dev/metrics: "true"
    spec:
      serviceAccountName: cdi-operator
      nodeSelector:
        kubernetes.io/os: linux
      # No runAsUser: the image names one, and OpenShift assigns its own.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: cdi-operator
        image: localhost/keelson/cdi-operator:0.3.0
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
          secretName: cdi-operator-tls
          optional: true
