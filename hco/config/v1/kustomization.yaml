apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

# hco-operator with hco.kubevirt.io/v1 turned on. Use it in place of the base in the folder above.
resources:
- crd/hco.kubevirt.io_hyperconvergeds.yaml
- operator.yaml
