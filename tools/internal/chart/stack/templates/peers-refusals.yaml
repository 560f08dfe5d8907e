{{- /* These stop a release before its first write. Where the chart can read no object, peers-policy.yaml does the main part. */ -}}
{{- $peers := include "keelson.chosenPeers" . | fromYaml }}
{{- if $peers.cdi }}
  {{- $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "cdis.cdi.kubevirt.io" }}
  {{- if or (include "keelson.wantsStub" .) (dig "metadata" "labels" "keelson.dev/cdi-stub" "" $crd) }}
    {{- fail "the real CDI cannot run beside the CDI stub: set peers.cdi.enabled=false, or uninstall the stub and delete its CRD first" }}
  {{- end }}
{{- end }}
{{- if and $peers.kubevirt .Values.kubevirtNamespace }}
  {{- if ne .Values.kubevirtNamespace $peers.kubevirt.namespace }}
    {{- fail (printf "the chart installs virt-operator in the namespace %s: leave kubevirtNamespace out, or set peers.kubevirt.enabled=false" $peers.kubevirt.namespace) }}
  {{- end }}
{{- end }}

{{- range $name, $peer := $peers }}
  {{- $leaveOut := printf "set peers.%s.enabled=false" $name }}
  {{- $carried := keys $peer.releases | sortAlpha | join ", " }}
  {{- range (lookup "rbac.authorization.k8s.io/v1" "ClusterRoleBinding" "" $peer.binding).subjects }}
    {{- if and .namespace (ne .namespace $peer.namespace) }}
      {{- fail (printf "%s is installed in the namespace %s, and the chart would put a second one in %s: %s" $peer.deployment .namespace $peer.namespace $leaveOut) }}
    {{- end }}
  {{- end }}

  {{- $wanted := semver ($peer.version | regexFind "[0-9]+[.][0-9]+[.][0-9]+") }}
  {{- with $peer.running.target }}
    {{- if $wanted.LessThan (semver .) }}
      {{- fail (printf "%s is at %s, and cannot go back to %s: set peers.%s.version to that or a later one, or %s; this chart carries %s" $peer.kind . $peer.version $name $leaveOut $carried) }}
    {{- end }}
  {{- end }}
  {{- if and $peer.oneMinorAtATime $peer.running.observed }}
    {{- $next := (semver $peer.running.observed).IncMinor }}
    {{- if and (eq $wanted.Major $next.Major) (gt $wanted.Minor $next.Minor) }}
      {{- fail (printf "%s is at %s, and upgrades one minor version at a time: set peers.%s.version to a release of %d.%d first; this chart carries %s" $peer.kind $peer.running.observed $name $next.Major $next.Minor $carried) }}
    {{- end }}
  {{- end }}
{{- end }}
