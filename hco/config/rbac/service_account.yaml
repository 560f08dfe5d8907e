apiVersion: v1
kind: ServiceAccount
metadata:
  name: hco-operator
  namespace: kubevirt-hyperconverged
