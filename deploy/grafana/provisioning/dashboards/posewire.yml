apiVersion: 1

providers:
  - name: posewire
    type: file
    options:
      path: /etc/grafana/dashboards
