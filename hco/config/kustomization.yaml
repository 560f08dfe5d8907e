apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

# No Namespace: the operators share it, so deleting this base would delete the others too.
resources:
- crd/hco.kubevirt.io_hyperconvergeds.yaml
- rbac/service_account.yaml
- rbac/role.yaml
- rbac/role_binding.yaml
- rbac/viewer_role.yaml
- deployment.yaml
- webhook/webhook.yaml

labels:
- pairs:
    app.kubernetes.io/name: hco-operator
