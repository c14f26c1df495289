# PostgreSQL, NATS, three nodes and a proxy. docs/cluster.md explains them.
name: lastmove-cluster

x-node: &node
  image: lastmove-node
  pull_policy: never
  environment:
    LASTMOVE_DATABASE: postgres://lastmove:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/lastmove
    LASTMOVE_NATS: nats://lastmove:${NATS_PASSWORD:?set it in deploy/.env}@nats:4222
    LASTMOVE_TRUSTED_PROXY: 172.30.70.10
    LASTMOVE_METRICS_LISTEN: 0.0.0.0:9090
    LASTMOVE_PUBLIC_URL: ${LASTMOVE_PUBLIC_URL:-}
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 20s
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: lastmove
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image keeps closed until the database has been created.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lastmove]
      interval: 2s
      start_period: 60s
    shm_size: 256mb
    restart: unless-stopped
    stop_grace_period: 60s

  # NATS stores nothing.
  nats:
    image: nats:2.11-alpine
    command: [nats-server, --config, /etc/lastmove/nats.conf]
    environment:
      # Without the inner quotes, NATS would take some passwords for numbers.
      NATS_PASSWORD: '"${NATS_PASSWORD:?set it in deploy/.env}"'
    volumes:
      - ./nats.conf:/etc/lastmove/nats.conf:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
    user: nobody
    restart: unless-stopped

  # nginx looks names up only once, so the nodes have fixed addresses, which nginx/nodes.conf lists.
  node1:
    <<: *node
    build: ..
    networks: { default: { ipv4_address: 172.30.70.11 } }
  node2:
    <<: *node
    networks: { default: { ipv4_address: 172.30.70.12 } }
  node3:
    <<: *node
    networks: { default: { ipv4_address: 172.30.70.13 } }

  proxy:
    image: nginx:1.28-alpine
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/lastmove/nginx.conf]
    volumes:
      - ./nginx:/etc/lastmove:ro
    ports:
      - ${LASTMOVE_PUBLISH:-127.0.0.1:7070}:8080
    networks: { default: { ipv4_address: 172.30.70.10 } }
    depends_on:
      node1: { condition: service_healthy }
      node2: { condition: service_healthy }
      node3: { condition: service_healthy }
    healthcheck:
      # It also shows nginx which node has stopped answering, even when only sockets are in use.
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8081/healthz"]
      interval: 1s
      timeout: 10s
    ulimits: { nofile: 131072 }
    user: nginx
    restart: unless-stopped
    # The image's own signal would wait for every WebSocket to end.
    stop_signal: SIGTERM
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.70.0/24
          ip_range: 172.30.70.128/25

volumes:
  postgres:
