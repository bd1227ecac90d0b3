# values.schema.json checks these, and docs/operations.md explains them.

image:
  # Build the project's Dockerfile, and push it where the cluster can pull it.
  repository: posewire
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs `store.url`. Ignored with autoscaling.
replicas: 1

store:
  # redis://[USER@]HOST[:PORT][/DATABASE], or rediss:// for TLS, without a password. Empty for SQLite
  # on a volume.
  url: ""
  # The Secret that has Redis's password.
  password:
    secretName: ""
    key: password
  # For rediss://.
  tls:
    # A Secret whose ca.crt vouches for Redis. Default: the public authorities.
    secretName: ""
    # Redis asks its clients for a certificate, which is the Secret's tls.crt and tls.key.
    mutual: false

# The volume for SQLite and recordings. With Redis the replicas share it, so it is ReadWriteMany.
persistence:
  # With Redis, false makes no volume, and every recording is refused.
  recordings: true
  size: 10Gi
  # Default: the cluster's.
  storageClassName: ""
  # A claim of your own.
  existingClaim: ""

tls:
  # A kubernetes.io/tls Secret. Turns TLS on.
  secretName: ""
  # The Secret's ca.crt, rather than a public authority, vouches for the certificate.
  privateCa: true
  # Every client needs a certificate from the Secret's ca.crt.
  mutual: false
  # A name on the certificate, which replicas expect of one another. Default: SERVICE.NAMESPACE.svc.
  peerName: ""

tokens:
  # The Secret that has the tokens file. Without it or `tls.mutual`, the chart makes one with a token.
  secretName: ""
  key: tokens

# Serves whoever can reach it, as behind a mesh that checks callers.
allowAnonymous: false

# The lists hold peers, as in a NetworkPolicy's `from`.
networkPolicy:
  enabled: true
  # Who may call. Default: the pods of this namespace, or anyone if the Service is not a ClusterIP.
  clients: []
  # Who may read the metrics.
  scrapers:
    - namespaceSelector: {}

service:
  type: ClusterIP
  port: 50051
  annotations: {}

# Lets browsers watch sessions, through the same Service.
websocket:
  # The pages that may connect, such as https://game.example. With none, it is off.
  origins: []
  port: 8080

# Needs `store.url`.
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  # Percent of the CPU request. A tick has a deadline, so leave room.
  targetCpuUtilization: 60

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# Needs the Prometheus operator.
serviceMonitor:
  enabled: false
  interval: 15s
  # Whatever your Prometheus selects by.
  labels: {}

# After SIGTERM a pod goes on serving, unready, until the Service has stopped sending it clients.
drainDelaySeconds: 5
# How long it then has to checkpoint its sessions.
handoverSeconds: 25

# Other flags of posewire-server, by name, as in {max-sessions: 500, log-level: debug}.
settings: {}

# Loads the image's graph `demo` into the library.
preloadDemo: false

# There is no CPU limit, because throttling would stall every match on the pod at once. The server
# fits its own memory limit to the container's.
resources:
  requests: {cpu: "1", memory: 1Gi}
  limits: {memory: 1Gi}

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

# Where the platform chooses the user, set these three to null.
podSecurityContext:
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
