# kube-prometheus lets its Prometheus discover targets only in default, kube-system and monitoring.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tieout-prometheus
rules:
  - apiGroups: [""]
    resources: [services, endpoints, pods]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: tieout-prometheus
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: tieout-prometheus
subjects:
  - kind: ServiceAccount
    name: prometheus-k8s
    namespace: monitoring
