{{- if include "keelson.hasRealCDI" . }}
  {{- if include "keelson.wantsStub" . }}
    {{- fail "this cluster has the real CDI, whose CRD the stub would overwrite: set cdi.enabled=false, and if the stub was on before, apply CDI's manifests again" }}
  {{- end }}
{{- else if and (include "keelson.releaseHasStub" .) (not (include "keelson.wantsStub" .)) }}
  {{- fail "cdi.enabled cannot be turned off in an upgrade, as nothing would clean up after the stub: uninstall first" }}
{{- end }}
{{- if not (dig "api" "v1" false .Values.AsMap) }}
  {{- if eq (toString .Values.hyperconverged.apiVersion) "hco.kubevirt.io/v1" }}
    {{- fail "hyperconverged.apiVersion is hco.kubevirt.io/v1, which needs api.v1=true" }}
  {{- end }}
  {{- $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "hyperconvergeds.hco.kubevirt.io" }}
  {{- if has "v1" (dig "status" "storedVersions" list $crd) }}
    {{- fail "this cluster stores hco.kubevirt.io/v1: set api.v1=true, or first turn v1 off as docs/v1.md says" }}
  {{- end }}
{{- end }}
{{- range $name := include "keelson.operators" . | fromJsonArray }}
{{- range $path, $_ := $.Files.Glob (print (include "keelson.folder" (list $ $name)) "/*") }}
---
{{ if eq (base $path) "Deployment.yaml" }}
{{- include "keelson.deployment" (list $ $name) }}
{{- else }}
{{- include "keelson.base" (list $ $path) }}
{{- end }}
{{- end }}
{{- end }}
