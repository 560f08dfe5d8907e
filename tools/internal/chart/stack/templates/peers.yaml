{{- range $name, $peer := include "keelson.chosenPeers" . | fromYaml }}
{{- $files := $.Subcharts.peers.Files }}
{{- $folder := print $name "/" $peer.version }}

{{- /* Helm would refuse a namespace that it has not made, such as one that holds a pull Secret already. */}}
{{- $namespace := lookup "v1" "Namespace" "" $peer.namespace }}
{{- $isOthers := and $namespace (ne (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $namespace) $.Release.Name) }}
{{- if not (or $isOthers (eq $peer.namespace $.Release.Namespace)) }}
---
{{ $files.Get (print $folder "/namespace.yaml") }}
{{- end }}
---
{{ $files.Get (print $folder "/others.yaml") }}

{{- $operator := $files.Get (print $folder "/operator.yaml") | fromYaml }}
{{- $pod := $operator.spec.template.spec }}
{{- $container := first $pod.containers }}
{{- include "keelson.setPodValues" (list $ $pod) }}
{{- with $registry := dig "peers" "imageRegistry" "" $.Values.AsMap }}
  {{- $_ := set $container "image" (print $registry "/" (base $container.image)) }}
  {{- range $container.env }}
    {{- if and (hasSuffix "_IMAGE" .name) .value }}{{ $_ := set . "value" (print $registry "/" (base .value)) }}{{ end }}
  {{- end }}
{{- end }}
---
{{ toYaml $operator }}
{{- end }}
