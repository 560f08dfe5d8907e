apiVersion: v1
kind: Namespace
metadata:
  name: kubevirt-os-images
  labels: {keelson.dev/owner: ssp-operator}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: owned
  namespace: kubevirt-os-images
  labels: {keelson.dev/owner: ssp-operator}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a-users-own, namespace: kubevirt-os-images}
---
apiVersion: v1
kind: Secret
metadata:
  name: imported
  namespace: default
  labels: {app.kubernetes.io/managed-by: cdi-controller}
---
apiVersion: cdi.kubevirt.io/v1beta1
kind: CDI
metadata:
  name: cdi
  finalizers: [example.com/hold]
