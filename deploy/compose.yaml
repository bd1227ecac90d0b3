# Posewire under demo traffic, with Prometheus and Grafana. Run it from this folder:
#
#   docker compose up                      one server, on SQLite
#   docker compose --profile replicas up   two replicas behind HAProxy, on Redis
#
# Either way gRPC is at 127.0.0.1:50051, Prometheus at :9090 and the dashboard at :3000. There is no
# TLS, so every port is published on loopback only. A call needs the token that the server makes:
#
#   docker compose cp server:/data/token .   # or replica-1:/data/token
#   posewire sessions list --token-file token

name: posewire

x-posewire: &posewire
  build: ..
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Time to checkpoint every session.
  stop_grace_period: 30s

x-replica: &replica
  <<: *posewire
  profiles: [replicas]
  # Shared, so that they have one token, and a recording goes on wherever its session moves.
  volumes: ["recordings:/data"]
  depends_on:
    redis: {condition: service_healthy}

x-redis-password: &redis-password ${REDIS_PASSWORD:-only-for-this-demo}

x-shared-store: &shared-store
  POSEWIRE_STORE: redis://redis:6379
  POSEWIRE_STORE_PASSWORD: *redis-password

x-traffic: &traffic
  <<: *posewire
  entrypoint: [posewire]
  command: [load, --sessions, "4", --tick-rate, "60", --duration, "0", --keep-going, --report-every, "60"]
  environment:
    POSEWIRE_SERVER: posewire:50051
    POSEWIRE_TOKEN_FILE: /data/token
  # The demo character passes through a temporary file.
  tmpfs: ["/tmp:mode=1777"]
  healthcheck: {disable: true}

x-prometheus: &prometheus
  image: prom/prometheus:v2.42.0
  restart: unless-stopped
  ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
  networks:
    default: {aliases: [prometheus]}

services:
  # One server. The file .env makes this profile the default.

  server:
    <<: *posewire
    profiles: [single]
    ports: ["127.0.0.1:${GRPC_PORT:-50051}:50051"]
    volumes: ["server:/data"]
    networks:
      default: {aliases: [posewire]}

  traffic-single:
    <<: *traffic
    profiles: [single]
    volumes: ["server:/data:ro"]
    depends_on:
      server: {condition: service_healthy}

  prometheus-single:
    <<: *prometheus
    profiles: [single]
    volumes:
      - ./prometheus/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/compose/single.yml:/etc/prometheus/targets.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro

  # Two replicas.

  replica-1:
    <<: *replica
    environment:
      <<: *shared-store
      POSEWIRE_ADVERTISE: replica-1:50051

  replica-2:
    <<: *replica
    environment:
      <<: *shared-store
      POSEWIRE_ADVERTISE: replica-2:50051

  redis:
    image: redis:7.0
    profiles: [replicas]
    restart: unless-stopped
    command: [redis-server, /etc/redis.conf, --requirepass, *redis-password]
    environment:
      REDISCLI_AUTH: *redis-password
    volumes:
      - ./redis/redis.conf:/etc/redis.conf:ro
      - redis:/data
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      retries: 30

  proxy:
    image: haproxy:2.6
    profiles: [replicas]
    restart: unless-stopped
    # The image's own signal waits for every stream to end.
    stop_signal: SIGTERM
    depends_on: [replica-1, replica-2]
    environment:
      POSEWIRE_PROXY_LISTEN: 0.0.0.0:50051
      # Docker's own name server.
      POSEWIRE_PROXY_DNS: 127.0.0.11:53
      POSEWIRE_REPLICA_1: replica-1:50051
      POSEWIRE_REPLICA_2: replica-2:50051
    ports: ["127.0.0.1:${GRPC_PORT:-50051}:50051"]
    volumes: ["./haproxy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    networks:
      default: {aliases: [posewire]}

  traffic-replicas:
    <<: *traffic
    profiles: [replicas]
    volumes: ["recordings:/data:ro"]
    depends_on:
      replica-1: {condition: service_healthy}

  prometheus-replicas:
    <<: *prometheus
    profiles: [replicas]
    volumes:
      - ./prometheus/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/compose/replicas.yml:/etc/prometheus/targets.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro

  # Both profiles.

  grafana:
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/posewire.json
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro

volumes:
  server:
  recordings:
  redis:
