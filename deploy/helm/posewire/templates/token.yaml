{{- if include "posewire.makesToken" . }}
{{- $name := include "posewire.tokensSecret" . }}
{{- /* An upgrade keeps the token that the cluster has. */}}
{{- $token := dig "data" "token" "" (lookup "v1" "Secret" .Release.Namespace $name) | b64dec | default (randAlphaNum 48) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "posewire.labels" . | nindent 4 }}
data:
  # For clients, and for the server.
  token: {{ b64enc $token | quote }}
  {{ quote .Values.tokens.key }}: {{ printf "default admin %s\n" $token | b64enc | quote }}
{{- end }}
