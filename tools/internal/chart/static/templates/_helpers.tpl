{{/* The names of the operators to install, as a JSON list. */}}
{{- define "keelson.operators" -}}
{{- $names := list "hco-operator" "ssp-operator" }}
{{- if include "keelson.wantsStub" . }}{{ $names = append $names "cdi-operator" }}{{ end }}
{{- toJson $names }}
{{- end }}

{{/* The folder with an operator's objects. Takes (list $ name). */}}
{{- define "keelson.folder" -}}
{{- if and (eq (last .) "hco-operator") (dig "api" "v1" false (first .).Values.AsMap) }}v1{{ else }}base{{ end }}/{{ last . }}
{{- end }}

{{/* A file of such a folder, moved to the release's namespace. Takes (list $ path). */}}
{{- define "keelson.base" -}}
{{- $root := first . }}
{{- $root.Files.Get (last .) | replace "namespace: kubevirt-hyperconverged\n" (printf "namespace: %q\n" $root.Release.Namespace) }}
{{- end }}

{{/* Lays the values that hold for every operator over a pod's spec, and prints nothing. Takes (list $ pod). */}}
{{- define "keelson.setPodValues" -}}
{{- $values := (first .).Values }}
{{- $pod := last . }}
{{- with $values.imagePullPolicy }}{{ $_ := set (first $pod.containers) "imagePullPolicy" . }}{{ end }}
{{- with $values.imagePullSecrets }}{{ $_ := set $pod "imagePullSecrets" . }}{{ end }}
{{- with $values.placement.nodeSelector }}{{ $_ := set $pod "nodeSelector" (mergeOverwrite (dict) ($pod.nodeSelector | default dict) .) }}{{ end }}
{{- with $values.placement.affinity }}{{ $_ := set $pod "affinity" . }}{{ end }}
{{- with $values.placement.tolerations }}{{ $_ := set $pod "tolerations" (concat ($pod.tolerations | default list) .) }}{{ end }}
{{- end }}

{{/* An operator's Deployment, with the values laid over it. Takes (list $ name). */}}
{{- define "keelson.deployment" -}}
{{- $root := first . }}
{{- $name := last . }}
{{- $values := $root.Values }}
{{- $own := get $values (trimSuffix "-operator" $name) }}
{{- $deployment := include "keelson.base" (list $root (print (include "keelson.folder" .) "/Deployment.yaml")) | fromYaml }}
{{- $pod := $deployment.spec.template.spec }}
{{- $container := first $pod.containers }}
{{- $args := $container.args | default list }}

{{- with $values.imageRegistry }}{{ $_ := set $container "image" (printf "%s/%s" . (base $container.image)) }}{{ end }}
{{- with $own.image }}{{ $_ := set $container "image" . }}{{ end }}
{{- with $own.resources }}{{ $_ := set $container "resources" . }}{{ end }}
{{- include "keelson.setPodValues" (list $root $pod) }}

{{- with $values.certificates.lifetime }}{{ $args = append $args (print "--webhook-cert-lifetime=" .) }}{{ end }}
{{- range $pod.volumes }}
  {{- if and $own.tlsSecret (eq .name "tls") }}{{ $_ := set . "secret" (dict "secretName" $own.tlsSecret) }}{{ end }}
{{- end }}

{{- if eq $name "hco-operator" }}
  {{- $required := $values.requiredComponents | default list }}
  {{- $kubevirt := (include "keelson.peers" $root | fromYaml).kubevirt | default dict }}
  {{- with $kubevirt }}{{ $required = append $required .kind | uniq }}{{ end }}
  {{- with $required }}{{ $args = append $args (print "--required-components=" (join "," .)) }}{{ end }}
  {{- with $kubevirt.namespace | default $values.kubevirtNamespace }}{{ $args = append $args (print "--kubevirt-namespace=" .) }}{{ end }}
{{- end }}
{{- if eq $name "ssp-operator" }}
  {{- $args = append $args (print "--validator-image=" $container.image) }}
  {{- with $own.imageGracePeriod }}{{ $args = append $args (print "--image-grace-period=" .) }}{{ end }}
  {{- $secrets := list }}
  {{- range $values.imagePullSecrets }}{{ $secrets = append $secrets .name }}{{ end }}
  {{- with $secrets }}{{ $args = append $args (print "--validator-pull-secrets=" (join "," .)) }}{{ end }}
{{- end }}
{{- if not (include "keelson.wantsStub" $root) }}
  {{- range $container.env }}
    {{- if eq .name "CDI_VERSION" }}{{ $_ := set $container "env" (without $container.env .) }}{{ end }}
  {{- end }}
{{- end }}
{{- if eq $name "hco-operator" }}
  {{- /* A peer says that it is healthy until its new operator has begun, and that must not pass for the end of an upgrade. */}}
  {{- range $peer, $chosen := include "keelson.chosenPeers" $root | fromYaml }}
    {{- $_ := set $container "env" (append $container.env (dict "name" (print (upper $peer) "_VERSION") "value" $chosen.version)) }}
  {{- end }}
{{- end }}

{{- $_ := set $container "args" (concat $args ($own.extraArgs | default list)) }}
{{- toYaml $deployment }}
{{- end }}

{{/* Not empty unless the HyperConverged is left out. Values that are reused from an older chart lack the key. */}}
{{- define "keelson.hasHyperConverged" -}}
{{- if dig "enabled" true .Values.hyperconverged }}true{{ end }}
{{- end }}

{{/* The value "hyperconverged" as JSON, with the overrides that other values stand for. The user's own win. */}}
{{- define "keelson.hyperconverged" -}}
{{- $peers := include "keelson.peers" . | fromYaml }}
{{- $overrides := dict }}
{{- if .Values.emulation }}
  {{- $_ := set $overrides "kubevirt" (dict "configuration" (dict "developerConfiguration" (dict "useEmulation" true))) }}
{{- end }}
{{- with .Values.imagePullSecrets }}
  {{- $secrets := dict "imagePullSecrets" . }}
  {{- if $peers.cdi }}{{ $_ := set $overrides "cdi" (dict "config" (deepCopy $secrets)) }}{{ end }}
  {{- if $peers.kubevirt }}{{ $_ := merge $overrides (dict "kubevirt" $secrets) }}{{ end }}
{{- end }}
{{- $implied := dict }}
{{- with $overrides }}{{ $implied = dict "spec" (dict "overrides" .) }}{{ end }}
{{- mergeOverwrite $implied .Values.hyperconverged | toJson }}
{{- end }}

{{/*
A hook's Job, which has the image, placement and security of hco-operator. Takes a dict of root, name, account, events
and args. With values set, the last argument is the file in the ConfigMap of the Job's name.
Each Job needs a name of its own: kustomize refuses two of one name, and Argo CD drops one of them.
*/}}
{{- define "keelson.hook" -}}
{{- $values := .root.Values }}
{{- $pod := (include "keelson.deployment" (list .root "hco-operator") | fromYaml).spec.template.spec }}
{{- $container := first $pod.containers }}
{{- $timeout := $values.hooks.timeout | default (ternary "14m" "4m" (hasKey .root.Subcharts "peers")) }}
{{- $args := concat (list "helm-hook" (print "--namespace=" .root.Release.Namespace) (print "--timeout=" $timeout)) .args }}
{{- if .values }}{{ $args = append $args "/values/hyperconverged.json" }}{{ end -}}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "keelson.hookMetadata" (list .root .name) | nindent 2 }}
  annotations:
    helm.sh/hook: {{ .events }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: keelson-hook
    spec:
      restartPolicy: Never
      serviceAccountName: {{ .account }}
      {{- pick $pod "securityContext" "imagePullSecrets" "nodeSelector" "affinity" "tolerations" | toYaml | nindent 6 }}
      containers:
      - name: hook
        args: {{ toJson $args }}
        {{- pick $container "image" "imagePullPolicy" "env" "securityContext" "terminationMessagePolicy" | toYaml | nindent 8 }}
        resources: {{ $values.hooks.resources | default $container.resources | toJson }}
        {{- if .values }}
        volumeMounts:
        - name: values
          mountPath: /values
          readOnly: true
      volumes:
      - name: values
        configMap:
          name: {{ .name }}
        {{- end }}
{{- end }}

{{/* Takes (list $ name). */}}
{{- define "keelson.hookMetadata" -}}
name: {{ last . }}
namespace: {{ quote (first .).Release.Namespace }}
labels:
  app.kubernetes.io/name: keelson-hook
{{- end }}
