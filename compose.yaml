# A server and two workers on PostgreSQL, with media on a shared volume.
# Start it with: POSTGRES_PASSWORD=... docker compose up --build

x-cueline: &cueline
  build: .
  restart: unless-stopped
  environment:
    CUELINE_DATABASE: postgresql://cueline@database/cueline
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    CUELINE_MEDIA: /media/cueline
  depends_on:
    database:
      condition: service_healthy
  volumes:
    - workspace:/workspace
    - media:/media/cueline

services:
  server:
    <<: *cueline
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8765:8765"]

  worker:
    <<: *cueline
    command: [worker]
    # Longer than the worker's own drain.
    stop_grace_period: 70s
    deploy:
      replicas: 2

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: cueline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, cueline]
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  database:
  media:
  workspace:
