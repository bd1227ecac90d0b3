{{- $secrets := dict "store" .Values.store.password.secretName "store-tls" .Values.store.tls.secretName "tls" .Values.tls.secretName "tokens" (include "posewire.tokensSecret" .) -}}
{{- $claim := include "posewire.claim" . -}}
{{- $settings := mergeOverwrite (deepCopy (.Values.settings | default dict)) (include "posewire.settings" . | fromYaml) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "posewire.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    {{- if .Values.store.url }}
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- else }}
    # One process at a time may have SQLite's volume.
    type: Recreate
    {{- end }}
  selector:
    matchLabels:
      {{- include "posewire.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "posewire.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # Services' variables begin with their names, and could pass for POSEWIRE_* settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.drainDelaySeconds .Values.handoverSeconds }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        {{- range $field, $id := .Values.podSecurityContext }}
        {{ $field }}: {{ int64 $id }}
        {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: posewire
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            {{- range $flag, $value := $settings }}
            - name: POSEWIRE_{{ $flag | upper | replace "-" "_" }}
              {{- /* toJson, since a million would otherwise be written 1e+06. */}}
              value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
            {{- end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: metrics, containerPort: 9464}
            {{- if .Values.websocket.origins }}
            - {name: websocket, containerPort: 8080}
            {{- end }}
          startupProbe:
            grpc: {port: 50052, service: liveness}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            grpc: {port: 50052, service: liveness}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            {{- toYaml (.Values.resources | default dict) | nindent 12 }}
          volumeMounts:
            {{- /* Without a claim it is read-only, so that a recording is refused rather than lost. */}}
            - {name: data, mountPath: /data, readOnly: {{ empty $claim }}}
            {{- range $volume, $secret := $secrets }}
            {{- if $secret }}
            - {name: {{ $volume }}, mountPath: /etc/posewire/{{ $volume }}, readOnly: true}
            {{- end }}
            {{- end }}
      volumes:
        - name: data
          {{- if $claim }}
          persistentVolumeClaim:
            claimName: {{ quote $claim }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- range $volume, $secret := $secrets }}
        {{- if $secret }}
        - name: {{ $volume }}
          # Mode 0440.
          secret: {secretName: {{ quote $secret }}, defaultMode: 288}
        {{- end }}
        {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "posewire.selector" . | nindent 14 }}
      {{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
