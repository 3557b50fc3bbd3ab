# A whole farm on one machine. docs/deploying.md says how to start it.
name: retake

x-image: &image
  image: retake
  build: ..
x-store: &store
  # The network to the database never leaves this machine.
  RETAKE_DATABASE_URL: postgres://retake:${DATABASE_PASSWORD:?}@database/retake?sslmode=disable
  RETAKE_SECRET_KEY: ${RETAKE_SECRET_KEY:?}
  RETAKE_S3_ENDPOINT: http://objects:8333
  RETAKE_S3_BUCKET: retake
  RETAKE_S3_ACCESS_KEY: retake
  RETAKE_S3_SECRET_KEY: ${OBJECTS_PASSWORD:?}
x-after-migration: &after-migration
  migrate: {condition: service_completed_successfully}

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: retake
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=retake]
      interval: 2s
      retries: 30

  objects:
    image: chrislusf/seaweedfs:4.00
    restart: unless-stopped
    command: [server, -dir=/data, -s3]
    environment:
      AWS_ACCESS_KEY_ID: retake
      AWS_SECRET_ACCESS_KEY: ${OBJECTS_PASSWORD:?}
    volumes: ["objects:/data"]
    # Making a bucket that exists changes nothing, and it can be done only once the server is ready.
    healthcheck:
      test: [CMD-SHELL, "echo 's3.bucket.create -name retake' | weed shell >/dev/null; echo s3.bucket.list | weed shell | grep -q retake"]
      interval: 10s
      retries: 30

  migrate:
    <<: *image
    command: [admin, migrate]
    environment: *store
    depends_on:
      database: {condition: service_healthy}
      objects: {condition: service_healthy}

  api:
    <<: *image
    restart: unless-stopped
    command: [serve, --no-devices]
    environment:
      <<: *store
      RETAKE_PUBLIC_URL: ${RETAKE_PUBLIC_URL:-http://localhost:8080}
    ports: ["127.0.0.1:8080:8080"]
    networks: [default, hosts]
    depends_on: *after-migration
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
      interval: 5s

  # It runs the apps, so it is on no network with the database or the objects.
  host:
    <<: *image
    restart: unless-stopped
    profiles: [hosts]
    command: [device-host, --adb, "off"]
    environment:
      RETAKE_SERVER: http://api:8080
      RETAKE_TOKEN: ${RETAKE_HOST_KEY:-}
    networks: [hosts]
    volumes: ["cache:/cache"]
    # The sandbox makes namespaces of its own and mounts /proc in them, which the default profiles forbid.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined, no-new-privileges]
    cap_drop: [ALL]
    stop_grace_period: 30s
    depends_on:
      api: {condition: service_healthy}

networks:
  hosts:

volumes:
  cache:
  database:
  objects:
