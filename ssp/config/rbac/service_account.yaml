apiVersion: v1
kind: ServiceAccount
metadata:
  name: ssp-operator
  namespace: kubevirt-hyperconverged
