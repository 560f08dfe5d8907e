apiVersion: v1
kind: ServiceAccount
metadata:
  name: cdi-operator
  namespace: kubevirt-hyperconverged
