apiVersion: v1
kind: Service
metadata:
  {{- include "posewire.metadata" . | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "posewire.selector" . | nindent 4 }}
  ports:
    - name: grpc
      port: {{ .Values.service.port }}
      targetPort: grpc
      {{- if not .Values.tls.secretName }}
      appProtocol: kubernetes.io/h2c
      {{- end }}
    {{- if .Values.websocket.origins }}
    - {name: websocket, port: {{ .Values.websocket.port }}, targetPort: websocket}
    {{- end }}
---
# Metrics need no token, so they stay inside the cluster whatever the other Service's type.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "posewire.name" . }}-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "posewire.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  selector:
    {{- include "posewire.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
