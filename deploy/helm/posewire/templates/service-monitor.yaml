{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "posewire.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "posewire.labels" . | fromYaml) (.Values.serviceMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  # Gives job="posewire", which the alerts look for.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "posewire.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}
