apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

# No Namespace: the operators share it, so deleting this base would delete the others too.
resources:
- crd/cdi.kubevirt.io_cdis.yaml
- rbac/service_account.yaml
- rbac/role.yaml
- rbac/role_binding.yaml
- deployment.yaml
- webhook/webhook.yaml

labels:
- pairs:
    app.kubernetes.io/name: cdi-operator
