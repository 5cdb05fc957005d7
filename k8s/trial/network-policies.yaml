apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: trial-rabbitmq
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: trial-rabbitmq
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: tieout
      ports:
        - port: 5672
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: keda
      ports:
        - port: 15672
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: trial-rabbitmq
      ports:
        - port: 4369
        - port: 25672
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: trial-postgresql
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: trial-postgresql
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: tieout
      ports:
        - port: 5432
