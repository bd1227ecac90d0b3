{{- if and (include "posewire.claim" .) (not .Values.persistence.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "posewire.claim" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "posewire.labels" . | nindent 4 }}
  annotations:
    # It has the only copy of the recordings, and with SQLite of the library.
    helm.sh/resource-policy: keep
spec:
  # Replicas share it, so that a recording goes on wherever its session moves.
  accessModes: [{{ if .Values.store.url }}ReadWriteMany{{ else }}ReadWriteOnce{{ end }}]
  {{- with .Values.persistence.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.persistence.size }}
{{- end }}
