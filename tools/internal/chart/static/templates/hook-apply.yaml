{{- /* Helm 3 cannot wait for a resource's conditions, nor Helm 4 for its version, so a hook applies it and waits. */ -}}
{{- if and (not .Values.gitops) (include "keelson.hasHyperConverged" .) }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "keelson.hookMetadata" (list . "keelson-hook") | nindent 2 }}
data:
  hyperconverged.json: {{ include "keelson.hyperconverged" . | toJson }}
---
{{ include "keelson.hook" (dict "root" . "name" "keelson-hook" "account" "keelson-hook" "values" true
  "events" "post-install,post-upgrade,post-rollback" "args" (list "apply")) }}
{{- end }}
