# For the Prometheus Operator, and for a Grafana that loads dashboards from labelled ConfigMaps.
resources:
  - prometheus-role.yaml
  - prometheus-rule.yaml
  - service-monitor.yaml
configMapGenerator:
  - name: tieout-dashboard
    files:
      - tieout.json=dashboard.json
generatorOptions:
  disableNameSuffixHash: true
  labels:
    grafana_dashboard: "1"
