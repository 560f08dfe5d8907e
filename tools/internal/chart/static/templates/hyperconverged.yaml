{{- /*
No tool may delete the HyperConverged. Each would remove the operators in the same step, and leave nobody to serve its
finalizer. A later sync wave would order that for Argo CD, but would also wait for an operator that a bad spec keeps unready.
*/ -}}
{{- if and .Values.gitops (include "keelson.hasHyperConverged" .) }}
{{- $values := include "keelson.hyperconverged" . | fromJson }}
{{- $apiVersion := $values.apiVersion | default "hco.kubevirt.io/v1beta1" }}
{{- $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "hyperconvergeds.hco.kubevirt.io" }}
{{- if and $crd (eq $apiVersion "hco.kubevirt.io/v1") (not (has "v1" (dig "status" "storedVersions" list $crd))) }}
  {{- fail "Helm cannot turn v1 on and write the HyperConverged in it in one step: first release with api.v1=true and hyperconverged.enabled=false" }}
{{- end }}
{{- $annotations := dict
  "keelson.dev/gitops" "true"
  "helm.sh/resource-policy" "keep"
  "argocd.argoproj.io/sync-options" "Prune=false,Delete=false"
  "argocd.argoproj.io/compare-options" "IgnoreExtraneous"
  "kustomize.toolkit.fluxcd.io/prune" "disabled" }}
apiVersion: {{ $apiVersion }}
kind: HyperConverged
metadata:
  name: kubevirt-hyperconverged
  namespace: {{ quote .Release.Namespace }}
  annotations:
    {{- mergeOverwrite $annotations ($values.annotations | default dict) | toYaml | nindent 4 }}
spec:
  {{- $values.spec | default dict | toYaml | nindent 2 }}
{{- end }}
