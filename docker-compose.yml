# The team size. See docs/deployment.md for the variables, which go in a file called .env.

x-slidesage: &slidesage
  build: .
  image: slidesage
  restart: unless-stopped
  environment:
    SLIDESAGE_DATABASE_URL: postgresql://slidesage:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/slidesage
    SLIDESAGE_BROKER_URL: redis://redis/0
    SLIDESAGE_TOKEN: ${SLIDESAGE_TOKEN:?set SLIDESAGE_TOKEN in .env}
    SLIDESAGE_ALLOWED_HOSTS: ${SLIDESAGE_ALLOWED_HOSTS:-}
    SLIDESAGE_DATA_DIR: /data
    SLIDESAGE_MODELS_DIR: /models
    SLIDESAGE_SLIDE_FOLDERS: /slides
    HF_HOME: /models/.hub
  volumes:
    - data:/data
    - models:/models
    - ${SLIDES:?set SLIDES in .env to the folder of your slides}:/slides:ro
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  api:
    <<: *slidesage
    command: [serve, --host, 0.0.0.0, --port, "8642", --no-workers, --no-browser]
    ports:
      - 127.0.0.1:8642:8642
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8642/api/v1/health')"]

  worker:
    <<: *slidesage
    command: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: slidesage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, slidesage]
      interval: 5s

  redis:
    # It holds only job ids, which are sent again if lost, so it keeps nothing on disk.
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  models:
  postgres:
