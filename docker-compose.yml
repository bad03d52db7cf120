# The full stack. Only the gateway is published, on 127.0.0.1:8400 unless MELDHALL_HOST and MELDHALL_PORT say otherwise.
# Postgres and RabbitMQ are on a network with no way in or out. Their password is MELDHALL_SERVER_PASSWORD as it was on
# the first start: letters and digits only, since it goes into URLs.
name: meldhall

x-program: &program
  build:
    context: .
    dockerfile: infra/Dockerfile
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  MELDHALL_DATABASE_URL: postgresql://meldhall:${MELDHALL_SERVER_PASSWORD:-meldhall}@postgres/meldhall
  MELDHALL_BROKER_URL: amqp://meldhall:${MELDHALL_SERVER_PASSWORD:-meldhall}@rabbitmq/
  MELDHALL_LOG_LEVEL:
  MELDHALL_RATE_LIMITS:
  MELDHALL_LIMITS:
  MELDHALL_PACK_AFTER:

x-often: &often
  interval: 5s
  timeout: 5s
  retries: 3
  start_period: 60s

x-service: &service
  <<: *program
  restart: unless-stopped
  stop_grace_period: 20s
  networks: [inside]
  volumes: ["keys:/var/lib/meldhall:ro"]
  depends_on:
    keys: {condition: service_completed_successfully}
    postgres: {condition: service_healthy}
    rabbitmq: {condition: service_healthy}

x-worker: &worker
  <<: *service
  environment:
    <<: *settings
    MELDHALL_METRICS_PORT: "9400"
  healthcheck:
    <<: *often
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9400/healthz')"]

services:
  keys:
    <<: *program
    command: [keys, create]
    network_mode: none
    volumes: ["keys:/var/lib/meldhall"]

  # For `docker compose run`: it starts Postgres alone and may write the keys, as a restore must.
  upkeep:
    <<: *program
    profiles: [upkeep]
    command: [--help]
    environment: *settings
    networks: [inside]
    volumes: ["keys:/var/lib/meldhall"]
    depends_on:
      postgres: {condition: service_healthy}

  gateway:
    <<: *service
    command: [service, gateway]
    environment:
      <<: *settings
      MELDHALL_URL: ${MELDHALL_URL:-http://127.0.0.1:${MELDHALL_PORT:-8400}}
      MELDHALL_OPERATOR_TOKEN:
      MELDHALL_TABLE_CREATORS:
      MELDHALL_CLUB_FOUNDERS:
      MELDHALL_TRUSTED_PROXIES:
      MELDHALL_WITNESSES:
    networks: [inside, outside]
    ports: ["${MELDHALL_HOST:-127.0.0.1}:${MELDHALL_PORT:-8400}:8400"]
    ulimits:
      nofile: 65536
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8400/readyz')"]

  dealer: {<<: *worker, command: [service, dealer]}
  referee: {<<: *worker, command: [service, referee]}
  scoring: {<<: *worker, command: [service, scoring]}
  director: {<<: *worker, command: [service, director]}
  house: {<<: *worker, command: [service, house]}
  registrar: {<<: *worker, command: [service, registrar]}
  analyst: {<<: *worker, command: [service, analyst], cpu_shares: 2}  # `nice` counts only within a container

  postgres:
    image: postgres:18
    command: [postgres, -c, max_connections=300, -c, shared_buffers=256MB, -c, max_wal_size=4GB]
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: meldhall
      POSTGRES_PASSWORD: ${MELDHALL_SERVER_PASSWORD:-meldhall}
    networks: [inside]
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      <<: *often
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, meldhall]

  rabbitmq:
    image: rabbitmq:4.2
    hostname: rabbitmq  # its data is kept under this name
    restart: unless-stopped
    environment:
      RABBITMQ_DEFAULT_USER: meldhall
      RABBITMQ_DEFAULT_PASS: ${MELDHALL_SERVER_PASSWORD:-meldhall}
    networks: [inside]
    volumes: ["rabbitmq:/var/lib/rabbitmq"]
    healthcheck:
      <<: *often
      # The port opens last. RabbitMQ's own tools would start an Erlang machine for each check.
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/5672"]

networks:
  inside: {internal: true}
  outside:

volumes:
  keys:
  postgres:
  rabbitmq:
