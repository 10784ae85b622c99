# docs/operations.md gives the steps. POSTGRES_PASSWORD and LOOKALIKE_API_KEY have no defaults.
name: lookalike

x-database: &database
  LOOKALIKE_DATABASE_URL: postgresql://lookalike@postgres/lookalike
  # Outside the URL, so that it needs no escaping.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it to a long random string}

x-lookalike: &lookalike
  build:
    context: .
    args:
      EXTRAS: postgres,cluster
  init: true
  restart: unless-stopped
  stop_grace_period: 60s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:18
    command: [postgres, -c, max_wal_size=4GB, -c, max_connections=300]
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 256mb
    environment:
      POSTGRES_USER: lookalike
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, since the first start runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lookalike]
      interval: 5s
      start_period: 10m

  # Its health check is the image's.
  server:
    <<: *lookalike
    command: [lookalike, serve]
    environment:
      <<: *database
      LOOKALIKE_API_KEY: ${LOOKALIKE_API_KEY:?set it to a long random string}
      LOOKALIKE_JOBS: ${LOOKALIKE_JOBS:-}
      LOOKALIKE_SCHEDULER: ${LOOKALIKE_SCHEDULER:-}
    ports:
      - ${LISTEN_ON:-127.0.0.1}:8750:8750
      - ${LISTEN_ON:-127.0.0.1}:8751:8751
    volumes: ["server:/data"]

  gpu-worker:
    <<: *lookalike
    profiles: [gpu]
    build:
      context: .
      args:
        EXTRAS: gpu
    command: [lookalike, worker, --device, cuda]
    environment: *database
    volumes: ["gpu-worker:/data"]
    healthcheck:
      disable: true # It has no port, and its jobs are taken over if it falls silent.
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

  # Whoever reaches Dask can run code on its workers, so it publishes no port.
  scheduler:
    <<: *lookalike
    profiles: [dask]
    command: [dask, scheduler, --port, "8786", --no-dashboard, --dashboard-address, "127.0.0.1:0"]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8786), 5).close()"]
      interval: 5s

  dask-worker:
    <<: *lookalike
    profiles: [dask]
    command: [dask, worker, "tcp://scheduler:8786", --no-dashboard, --dashboard-address, "127.0.0.1:0"]
    environment:
      <<: *database
      DASK_DISTRIBUTED__WORKER__MEMORY__TARGET: "False"
      DASK_DISTRIBUTED__WORKER__MEMORY__SPILL: "False"
    volumes: ["dask-workers:/data"]
    healthcheck:
      disable: true # Dask's nanny restarts a worker that fails.
    deploy:
      replicas: ${DASK_WORKERS:-2}

volumes:
  postgres:
  server:
  gpu-worker:
  dask-workers:
