# emrkb on one machine. Run ./configure first: it writes the .env that every ${...:?} below comes from.
name: emrkb

x-emrkb: &emrkb
  image: emrkb:cpu
  pull_policy: never # built here: a registry's image of this name would be a stranger's
  init: true
  restart: unless-stopped
  group_add: ["${INBOX_GROUP:?run docker/configure}"]
  volumes:
    - { type: bind, source: "${INBOX:?run docker/configure}", target: /inbox, read_only: true }
    - { type: bind, source: "${ARCHIVE:?run docker/configure}", target: /archive, read_only: true }
    - { type: bind, source: ./site, target: /site, read_only: true }
    - staging:/var/lib/emrkb
    - airflow-logs:/opt/airflow/logs
  environment: &environment
    EMRKB_CONFIG: /site/emrkb.toml
    EMRKB_INBOX: /inbox
    EMRKB_DATABASES: ${EMRKB_DATABASES:-}
    EMRKB_WAREHOUSE_URL: postgresql://emrkb:${WAREHOUSE_PASSWORD:?run docker/configure}@postgres/emrkb
    EMRKB_GRAPH_URL: bolt://neo4j:${GRAPH_PASSWORD:?run docker/configure}@neo4j:7687
    EMRKB_INFERENCE_POOL: inference
    EMRKB_INFERENCE_QUEUE: inference
    AIRFLOW__API__SECRET_KEY: ${AIRFLOW_API_SECRET:?run docker/configure}
    AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_JWT_SECRET:?run docker/configure}
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?run docker/configure}@redis:6379/0
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__FERNET_KEY: ${AIRFLOW_FERNET_KEY:?run docker/configure}
    AIRFLOW__CORE__LOAD_EXAMPLES: "false"
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg://airflow:${AIRFLOW_DATABASE_PASSWORD:?run docker/configure}@postgres/airflow
  depends_on:
    init: { condition: service_completed_successfully }

x-check: &check
  interval: 30s
  timeout: 30s
  retries: 5
  start_period: 2m

x-worker: &worker
  <<: *emrkb
  stop_grace_period: 5m # a worker finishes its tasks before it stops
  healthcheck:
    <<: *check
    test: celery --app airflow.providers.celery.executors.celery_executor.app inspect ping --destination "celery@$$HOSTNAME" --timeout 10
  depends_on:
    api-server: { condition: service_healthy }
    neo4j: { condition: service_healthy }

x-inference: &inference
  <<: *worker
  command: airflow celery worker --skip-serve-logs --queues inference --concurrency ${INFERENCE_SLOTS:-1}

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_INITDB_ARGS: --locale=C.UTF-8
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run docker/configure}
      AIRFLOW_DATABASE_PASSWORD: ${AIRFLOW_DATABASE_PASSWORD:?run docker/configure}
      WAREHOUSE_PASSWORD: ${WAREHOUSE_PASSWORD:?run docker/configure}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    healthcheck:
      <<: *check
      test: pg_isready --host 127.0.0.1 --username postgres # over TCP, which opens once databases.sql has run

  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 2m
    environment:
      NEO4J_AUTH: neo4j/${GRAPH_PASSWORD:?run docker/configure}
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_memory_heap_max__size: ${GRAPH_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${GRAPH_PAGE_CACHE:-2g}
    volumes:
      - neo4j:/data
    ports: ["127.0.0.1:${BROWSER_PORT:-7474}:7474", "127.0.0.1:${BOLT_PORT:-7687}:7687"]
    healthcheck:
      <<: *check
      test: wget --quiet --output-document /dev/null http://localhost:7474

  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?run docker/configure}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run docker/configure}
    volumes:
      - redis:/data
    healthcheck:
      <<: *check
      test: redis-cli ping | grep --quiet PONG

  # A pool as large as its workers keeps tasks waiting in Airflow, where priority counts, and not in Redis.
  init:
    <<: *emrkb
    build: { context: .., dockerfile: docker/Dockerfile }
    restart: "no"
    command:
      - sh
      - -ec
      - |
        airflow db migrate
        airflow pools set default_pool ${WORKER_SLOTS:-4} "Everything but inference"
        airflow pools set inference ${INFERENCE_SLOTS:-1} "The model"
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  api-server:
    <<: *emrkb
    environment:
      <<: *environment
      ADMIN_LOGIN: '{"admin": "${AIRFLOW_ADMIN_PASSWORD:?run docker/configure}"}'
    command:
      - sh
      - -ec
      - |
        printenv ADMIN_LOGIN > simple_auth_manager_passwords.json.generated
        exec airflow api-server
    ports: ["127.0.0.1:${AIRFLOW_PORT:-8080}:8080"]
    healthcheck:
      <<: *check
      test: python -c "import urllib.request as web; web.urlopen('http://localhost:8080/api/v2/monitor/health')"

  scheduler:
    <<: *emrkb
    command: airflow scheduler --skip-serve-logs
    healthcheck:
      <<: *check
      test: airflow jobs check --job-type SchedulerJob --local

  dag-processor:
    <<: *emrkb
    command: airflow dag-processor
    healthcheck:
      <<: *check
      test: airflow jobs check --job-type DagProcessorJob --local

  worker:
    <<: *worker
    command: airflow celery worker --skip-serve-logs --queues default --concurrency ${WORKER_SLOTS:-4}

  inference-cpu:
    <<: *inference
    profiles: [cpu]

  inference-gpu:
    <<: *inference
    profiles: [gpu]
    image: emrkb:cuda
    build: { context: .., dockerfile: docker/Dockerfile, args: { DEVICE: cuda } }
    environment:
      <<: *environment
      EMRKB_DEVICE: cuda # not auto: a broken driver should fail, not crawl
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  # docker compose run --rm emrkb status
  emrkb:
    <<: *emrkb
    profiles: [command]
    restart: "no"
    entrypoint: [emrkb]
    command: [--help]
    depends_on:
      postgres: { condition: service_healthy }
      neo4j: { condition: service_healthy }

volumes:
  airflow-logs:
  neo4j:
  postgres:
  redis:
  staging:
