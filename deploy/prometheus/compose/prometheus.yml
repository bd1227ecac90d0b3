# Prometheus in compose.yaml, which mounts the alerts and its profile's targets beside this file.

global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: posewire
    file_sd_configs:
      - files: [targets.yml]
