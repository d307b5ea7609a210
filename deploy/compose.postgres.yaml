# With PostgreSQL and workers. Put a POSTGRES_PASSWORD in .env, then:
#   docker compose --env-file .env -f deploy/compose.postgres.yaml up -d
name: matome

x-matome: &matome
  extends: {file: compose.yaml, service: bot}
  environment:
    MATOME_DATABASE_URL: postgresql://matome@database/matome
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
  depends_on:
    database: {condition: service_healthy}

services:
  bot: *matome

  worker:
    <<: *matome
    command: [worker]
    deploy: {replicas: 2}

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: matome
      POSTGRES_PASSWORD: *password
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, matome]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  postgres:
