# Tieout's pods may open and accept only the connections below. The services never call each other.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tieout
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tieout
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
      ports:
        - port: 8080
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
        - port: 5671
        - port: 5672
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tieout-coordinator
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tieout
      app.kubernetes.io/component: coordinator
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              tieout-client: "true"
      ports:
        - port: 8080
  egress:
    # The state database, then the identity provider and the webhook. A policy sees the pod's port,
    # not the Service's, and a provider in the cluster usually listens on 8443.
    - ports:
        - port: 5432
        - port: 443
        - port: 8443
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tieout-databases
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tieout
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [extractor, history-writer]
  policyTypes: [Egress]
  egress:
    # The usual ports of PostgreSQL, MariaDB, SQL Server, Oracle and HANA.
    - ports:
        - port: 5432
        - port: 3306
        - port: 1433
        - port: 1521
        - port: 30015
