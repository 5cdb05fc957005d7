# Prometheus takes this name for the label `job`, which the alert rules select by.
apiVersion: v1
kind: Service
metadata:
  name: tieout
  labels:
    app.kubernetes.io/name: tieout
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: tieout
  ports:
    - name: http
      port: 8080
      targetPort: http
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: tieout
  labels:
    # The Helm chart kube-prometheus-stack selects monitors and rules by its release's name.
    release: kube-prometheus-stack
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: tieout
  endpoints:
    - port: http
      path: /q/metrics
      interval: 15s
