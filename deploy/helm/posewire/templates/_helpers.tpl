{{/* Short enough to take the suffix "-metrics". */}}
{{- define "posewire.name" -}}
{{- $name := ternary .Release.Name (printf "%s-posewire" .Release.Name) (contains "posewire" .Release.Name) -}}
{{- $name | trunc 55 | trimSuffix "-" -}}
{{- end }}

{{- define "posewire.selector" -}}
app.kubernetes.io/name: posewire
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "posewire.labels" -}}
{{ include "posewire.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "posewire.metadata" -}}
name: {{ include "posewire.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "posewire.labels" . | nindent 2 }}
{{- end }}

{{/* "true" if the chart makes the tokens' Secret, because nothing else checks callers. */}}
{{- define "posewire.makesToken" -}}
{{- if not (or .Values.tokens.secretName .Values.tls.mutual .Values.allowAnonymous) }}true{{ end }}
{{- end }}

{{/* The Secret that has the tokens file, if there is one. */}}
{{- define "posewire.tokensSecret" -}}
{{- if include "posewire.makesToken" . }}{{ include "posewire.name" . }}-token{{ else }}{{ .Values.tokens.secretName }}{{ end }}
{{- end }}

{{/* The claim for /data, if there is one. Access modes cannot change, so each has its own name. */}}
{{- define "posewire.claim" -}}
{{- if .Values.persistence.existingClaim }}{{ .Values.persistence.existingClaim }}
{{- else if not .Values.store.url }}{{ include "posewire.name" . }}
{{- else if .Values.persistence.recordings }}{{ include "posewire.name" . }}-shared
{{- end }}
{{- end }}

{{/* The server's flags, as a map by name. */}}
{{- define "posewire.settings" -}}
listen: 0.0.0.0:50051
# The kubelet's gRPC probes speak no TLS, so they have a port of their own.
health-listen: 0.0.0.0:50052
metrics-listen: 0.0.0.0:9464
advertise: $(POD_IP):50051
data-dir: /data
store: {{ .Values.store.url | default "sqlite" | quote }}
{{- /* With SQLite the next pod cannot start until this one has gone, so waiting only adds a pause. */}}
drain-delay: {{ if .Values.store.url }}{{ .Values.drainDelaySeconds }}{{ else }}0{{ end }}
{{- with .Values.websocket.origins }}
websocket-listen: 0.0.0.0:8080
websocket-origin: {{ join "," . | quote }}
{{- end }}
{{- if not .Values.preloadDemo }}
preload: "off"
{{- end }}
{{- if .Values.store.password.secretName }}
store-password-file: /etc/posewire/store/{{ .Values.store.password.key }}
{{- end }}
{{- if .Values.store.tls.secretName }}
store-tls-ca: /etc/posewire/store-tls/ca.crt
{{- if .Values.store.tls.mutual }}
store-tls-cert: /etc/posewire/store-tls/tls.crt
store-tls-key: /etc/posewire/store-tls/tls.key
{{- end }}
{{- end }}
{{- if .Values.allowAnonymous }}
allow-anonymous: "true"
{{- end }}
{{- if include "posewire.tokensSecret" . }}
tokens-file: /etc/posewire/tokens/{{ .Values.tokens.key }}
{{- end }}
{{- if .Values.tls.secretName }}
tls-cert: /etc/posewire/tls/tls.crt
tls-key: /etc/posewire/tls/tls.key
tls-peer-name: {{ .Values.tls.peerName | default (printf "%s.%s.svc" (include "posewire.name" .) .Release.Namespace) | quote }}
{{- if .Values.tls.privateCa }}
tls-peer-ca: /etc/posewire/tls/ca.crt
{{- end }}
{{- if .Values.tls.mutual }}
tls-client-ca: /etc/posewire/tls/ca.crt
{{- end }}
{{- end }}
{{- end }}
