# Put the variables that docs/deployment.md lists in a .env file beside this one, then: docker compose up
x-botsheriff: &botsheriff
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://botsheriff:${POSTGRES_PASSWORD:?set it in .env}@database/botsheriff
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy

services:
  web:
    <<: *botsheriff
    command: serve --host 0.0.0.0 --no-worker
    # For a proxy on this machine that adds TLS.
    ports:
      - 127.0.0.1:3000:3000
    healthcheck:
      test: ["CMD", "node", "-e", "fetch('http://127.0.0.1:3000/api/health').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 30s

  worker:
    <<: *botsheriff
    command: worker

  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: botsheriff
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "botsheriff"]
      interval: 5s

volumes:
  data:
  database:
