# The team size. See docs/deployment.md for the variables, which go in a file called .env.

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging:
    driver: local # It rotates.

x-storage: &storage
  SLIDESAGE_DATABASE_URL: postgresql://slidesage:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres:5432/slidesage
  SLIDESAGE_BROKER_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379/0
  SLIDESAGE_DATA_DIR: /data
  SLIDESAGE_MODELS_DIR: /models
  SLIDESAGE_SLIDE_FOLDERS: /slides
  SLIDESAGE_LEASE_S: ${SLIDESAGE_LEASE_S:-}
  HF_HOME: /models/.hub

x-slidesage: &slidesage
  <<: *service
  image: slidesage
  pull_policy: never # The migrate service builds it.
  user: "1000:1000"
  init: true
  cap_drop: [ALL]
  stop_grace_period: 20s
  environment: *storage
  volumes:
    - data:/data
    - models:/models
    - ${BACKUPS:-backups}:/backups
    - ${SLIDES:?set SLIDES in .env to the folder of your slides}:/slides:ro
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-worker: &worker
  <<: *slidesage
  command: [worker]
  cpu_shares: 128  # Of 1024: on a busy machine, people who are waiting come first.
  healthcheck:
    test: [CMD, slidesage, health]
    interval: 60s
    start_period: 120s

services:
  migrate:
    <<: *slidesage
    build: .
    pull_policy: build
    command: [migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *slidesage
    command: [serve, --host, 0.0.0.0, --port, "8642", --no-workers, --no-browser]
    environment:
      <<: *storage
      SLIDESAGE_PUBLIC_URL: ${SLIDESAGE_PUBLIC_URL:-}
      SLIDESAGE_ALLOWED_HOSTS: ${SLIDESAGE_ALLOWED_HOSTS:-}
      # A proxy on the host arrives from the gateway of Docker's network.
      SLIDESAGE_TRUSTED_PROXIES: ${SLIDESAGE_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
      SLIDESAGE_SESSION_HOURS: ${SLIDESAGE_SESSION_HOURS:-}
      SLIDESAGE_SESSION_IDLE_HOURS: ${SLIDESAGE_SESSION_IDLE_HOURS:-}
      SLIDESAGE_OIDC_ISSUER: ${SLIDESAGE_OIDC_ISSUER:-}
      SLIDESAGE_OIDC_CLIENT_ID: ${SLIDESAGE_OIDC_CLIENT_ID:-}
      SLIDESAGE_OIDC_CLIENT_SECRET: ${SLIDESAGE_OIDC_CLIENT_SECRET:-}
      SLIDESAGE_OIDC_NAME: ${SLIDESAGE_OIDC_NAME:-}
      SLIDESAGE_OIDC_DOMAINS: ${SLIDESAGE_OIDC_DOMAINS:-}
      SLIDESAGE_OIDC_TRUST_ADDRESSES: ${SLIDESAGE_OIDC_TRUST_ADDRESSES:-}
      SLIDESAGE_BIN_DAYS: ${SLIDESAGE_BIN_DAYS:-}
    ports:
      - 127.0.0.1:8642:8642
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8642/api/v1/health')"]
      interval: 10s
      start_period: 60s

  worker: *worker

  worker-gpu:
    <<: *worker
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]

  postgres:
    <<: *service
    image: postgres:17
    user: postgres
    shm_size: 256mb
    environment:
      POSTGRES_USER: slidesage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    # A failed statement's details quote its rows, and those name patients.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, slidesage]
      interval: 5s
      start_period: 60s

  redis:
    # It only wakes workers, and a lost message is sent again, so it keeps nothing on disk.
    <<: *service
    image: redis:7.2
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    command: [redis-server, --requirepass, "${REDIS_PASSWORD}", --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

volumes:
  backups:
  data:
  models:
  postgres:
