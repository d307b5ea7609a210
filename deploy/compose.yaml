# One process on SQLite: docker compose -f deploy/compose.yaml up -d
name: matome

services:
  bot:
    build: {context: .., dockerfile: deploy/Dockerfile}
    env_file: ../.env
    volumes: [data:/data]
    init: true
    restart: unless-stopped
    stop_grace_period: 20s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]

volumes:
  data:
