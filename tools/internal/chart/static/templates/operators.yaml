{{- if not .Values.cdi.enabled }}
  {{- $stub := lookup "apps/v1" "Deployment" .Release.Namespace "cdi-operator" }}
  {{- if eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $stub) .Release.Name }}
    {{- fail "cdi.enabled cannot be turned off in an upgrade, as nothing would clean up after the stub: uninstall first" }}
  {{- end }}
{{- end }}
{{- range $name := include "keelson.operators" . | fromJsonArray }}
{{- range $path, $_ := $.Files.Glob (printf "base/%s/*" $name) }}
---
{{ if eq (base $path) "Deployment.yaml" }}
{{- include "keelson.deployment" (list $ $name) }}
{{- else }}
{{- include "keelson.base" (list $ $path) }}
{{- end }}
{{- end }}
{{- end }}
