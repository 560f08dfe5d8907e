apiVersion: ssp.kubevirt.io/v1beta3
kind: SSP
metadata:
  name: ssp
  namespace: kubevirt-hyperconverged
spec:
  commonTemplates:
    namespace: kubevirt-hyperconverged
