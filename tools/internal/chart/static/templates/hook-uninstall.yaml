{{- if not .Values.gitops }}
{{- $action := ternary "uninstall" "uninstall-operators" (not (empty (include "keelson.hasHyperConverged" .))) }}
{{- $args := prepend (include "keelson.operators" . | fromJsonArray) $action }}
{{- range include "keelson.chosenPeers" . | fromYaml }}
  {{- $args = prepend $args (print "--peer=" (toJson (dict "kind" .kind "objects" .removable))) }}
{{- end }}
{{ include "keelson.hook" (dict "root" . "name" "keelson-hook-uninstall" "account" "keelson-hook" "events" "pre-delete" "args" $args) }}
{{- end }}
