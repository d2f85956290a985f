# Reverie for a team. docs/operations.md has the steps, and what goes in .env.
name: reverie

x-reverie: &reverie
  build: .
  env_file: .env
  environment:
    REVERIE_DB: postgresql://reverie@database/reverie
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  volumes: ["data:/data"]

x-service: &service
  <<: *reverie
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }

services:
  database:
    image: pgvector/pgvector:0.8.1-pg18
    command: [postgres, -c, shared_buffers=512MB, -c, maintenance_work_mem=512MB]
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_USER: reverie
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, reverie]
      interval: 5s
      retries: 12

  migrate:
    <<: *reverie
    command: [migrate]
    depends_on:
      database: { condition: service_healthy }

  server:
    <<: *service
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/health')"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *service
    command: [worker]

  # These publish no port. Reverie uses one once its settings are in .env.
  qdrant:
    profiles: [qdrant]
    image: qdrant/qdrant
    restart: unless-stopped
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]

  neo4j:
    profiles: [neo4j]
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:-}
      NEO4J_dbms_usage__report_enabled: "false"
    volumes: ["neo4j:/data"]

  minio:
    profiles: [s3]
    image: minio/minio:RELEASE.2025-01-20T14-49-07Z
    # To MinIO on one drive, a folder that is there at the start is a bucket.
    entrypoint: [sh, -c, 'mkdir -p "/data/$$0" && exec minio server /data', "${S3_CONTENT_BUCKET:-reverie}"]
    restart: unless-stopped
    environment:
      MINIO_ROOT_USER: ${S3_ACCESS_KEY:-}
      MINIO_ROOT_PASSWORD: ${S3_SECRET_KEY:-}
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    volumes: ["minio:/data"]

volumes:
  data:
  database:
  minio:
  neo4j:
  qdrant:
