{{/* The index of each peer that the release installs, by its name, as YAML. The chart of Keelson alone has none. */}}
{{- define "keelson.peers" -}}
{{- $enabled := dict }}
{{- with .Subcharts.peers }}
  {{- range $name, $peer := .Files.Get "index.yaml" | fromYaml }}
    {{- if dig "peers" $name "enabled" true $.Values.AsMap }}{{ $_ := set $enabled $name $peer }}{{ end }}
  {{- end }}
{{- end }}
{{- toYaml $enabled }}
{{- end }}

{{/* The same, with the index of the chosen release in each, its "version", and what is "running". */}}
{{- define "keelson.chosenPeers" -}}
{{- $peers := include "keelson.peers" . | fromYaml }}
{{- range $name, $peer := $peers }}
  {{- $running := include "keelson.running" (list $ $peer) | fromYaml }}
  {{- $version := get $peer.defaults (toString (semver $.Capabilities.KubeVersion.Version).Minor) | default $peer.latest }}
  {{- if hasKey $peer.releases $running.target }}
    {{- if semverCompare (print "<" $running.target) $version }}{{ $version = $running.target }}{{ end }}
  {{- end }}
  {{- with dig "peers" $name "version" "" $.Values.AsMap }}{{ $version = ternary (print "v" .) . (hasKey $peer.releases (print "v" .)) }}{{ end }}
  {{- if not (hasKey $peer.releases $version) }}
    {{- fail (printf "peers.%s.version is %s, and this chart carries %s" $name $version (keys $peer.releases | sortAlpha | join ", ")) }}
  {{- end }}
  {{- $_ := merge $peer (get $peer.releases $version) (dict "version" $version "running" $running) }}
{{- end }}
{{- toYaml $peers }}
{{- end }}

{{/*
The versions that a peer's resource reports, as YAML: "observed" has been rolled out, and "target" has begun to be.
Each is "" if it is not known, as under Argo CD. Takes (list $ index).
*/}}
{{- define "keelson.running" -}}
{{- $peer := last . }}
{{- $running := dict "observed" "" "target" "" }}
{{- if (first .).Capabilities.APIVersions.Has (print $peer.apiVersion "/" $peer.kind) }}
  {{- range $resource := (lookup $peer.apiVersion $peer.kind $peer.namespace "").items }}
    {{- range $key, $field := $peer.versionFields }}
      {{- with dig "status" $field "" $resource | regexFind "[0-9]+[.][0-9]+[.][0-9]+" }}{{ $_ := set $running $key (print "v" .) }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $_ := set $running "target" ($running.target | default $running.observed) }}
{{- toYaml $running }}
{{- end }}
