{{- if not .Values.gitops }}
{{- $action := ternary "uninstall" "uninstall-operators" (not (empty (include "keelson.hasHyperConverged" .))) }}
{{ include "keelson.hook" (dict "root" . "name" "keelson-hook-uninstall" "account" "keelson-hook"
  "events" "pre-delete" "args" (prepend (include "keelson.operators" . | fromJsonArray) $action)) }}
{{- end }}
