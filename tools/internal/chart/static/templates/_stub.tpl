{{/* Each of these is not empty if what it says holds. Argo CD lets a chart read no object, and tells it only which kinds are served. */}}

{{- define "keelson.wantsStub" -}}
{{- if kindIs "bool" .Values.cdi.enabled }}
  {{- if .Values.cdi.enabled }}true{{ end }}
{{- else if include "keelson.releaseHasStub" . }}true
{{- else if and (.Capabilities.APIVersions.Has "cdi.kubevirt.io/v1beta1/DataImportCron") (not (include "keelson.hasRealCDI" .)) }}
  {{- /* The stub runs. Where objects cannot be read it must pass for the release's own, or it would be pruned. */}}
  {{- if not (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "cdis.cdi.kubevirt.io") }}true{{ end }}
{{- end }}
{{- end }}

{{- define "keelson.releaseHasStub" -}}
{{- $stub := lookup "apps/v1" "Deployment" .Release.Namespace "cdi-operator" }}
{{- if eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $stub) .Release.Name }}true{{ end }}
{{- end }}

{{/* The real CDI's own CRD lacks the stub's label, and its operator adds kinds that the stub does not have. */}}
{{- define "keelson.hasRealCDI" -}}
{{- $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "cdis.cdi.kubevirt.io" }}
{{- if and $crd (not (dig "metadata" "labels" "keelson.dev/cdi-stub" "" $crd)) }}true{{ end }}
{{- range list "cdi.kubevirt.io/v1alpha1" "cdi.kubevirt.io/v1beta1/ObjectTransfer" "cdi.kubevirt.io/v1beta1/VolumeImportSource" }}
  {{- if $.Capabilities.APIVersions.Has . }}true{{ end }}
{{- end }}
{{- end }}
