{{- /* Helm cannot create a resource together with its CRD, nor wait for its conditions, so a hook does both. */ -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "keelson.hookMetadata" . | nindent 2 }}
data:
  hyperconverged.json: {{ toJson .Values.hyperconverged | toJson }}
---
{{ include "keelson.hook" (list . "post-install,post-upgrade,post-rollback" (list "apply" "/values/hyperconverged.json")) }}
        volumeMounts:
        - name: values
          mountPath: /values
          readOnly: true
      volumes:
      - name: values
        configMap:
          name: keelson-hook
