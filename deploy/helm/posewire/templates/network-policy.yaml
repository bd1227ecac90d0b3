{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "posewire.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "posewire.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  # The health port needs no rule: a pod's own node can always reach it.
  ingress:
    - ports: [{port: grpc}]
      {{- if or .Values.networkPolicy.clients (eq .Values.service.type "ClusterIP") }}
      from:
        # Replicas relay calls to one another.
        - podSelector:
            matchLabels:
              {{- include "posewire.selector" . | nindent 14 }}
        {{- .Values.networkPolicy.clients | default (list (dict "podSelector" dict)) | toYaml | nindent 8 }}
      {{- end }}
    {{- if .Values.websocket.origins }}
    # Players come from anywhere.
    - ports: [{port: websocket}]
    {{- end }}
    {{- with .Values.networkPolicy.scrapers }}
    - ports: [{port: metrics}]
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
{{- end }}
