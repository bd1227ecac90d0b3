# Scrapes one Posewire server on this machine:
#
#   prometheus --config.file=deploy/prometheus/prometheus.yml

global:
  scrape_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: posewire
    static_configs:
      # Each server's --metrics-listen address.
      - targets: ["127.0.0.1:9464"]
