# Two instances, on ports 4000 and 4001, that share one MySQL and one Redis. See docs/production.md.
name: shopgraph

x-shopgraph: &shopgraph
  build: .
  environment:
    # MySQL 8 makes itself a certificate, which encrypts but cannot be verified.
    DATABASE_URL: mysql://shopgraph:${MYSQL_PASSWORD:?set it in .env}@mysql/shopgraph
    DATABASE_SSL: required
    REDIS_URL: redis://redis
    ADMIN_TOKEN: ${ADMIN_TOKEN:?set it in .env}
    METRICS_TOKEN: ${METRICS_TOKEN:-}

x-instance: &instance
  <<: *shopgraph
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  mysql:
    image: mysql:8.4
    # With the binary log on, `migrate` could otherwise not create its triggers.
    command: [--log-bin-trust-function-creators=1]
    restart: unless-stopped
    environment:
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
      MYSQL_DATABASE: shopgraph
      MYSQL_USER: shopgraph
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?set it in .env}
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # Over TCP, which stays closed while the image sets the database up.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 2s
      retries: 90

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory, 512mb, --maxmemory-policy, allkeys-lru]

  migrate:
    <<: *shopgraph
    command: [migrate]
    depends_on:
      mysql:
        condition: service_healthy

  api-1:
    <<: *instance
    ports:
      - 127.0.0.1:4000:4000

  api-2:
    <<: *instance
    ports:
      - 127.0.0.1:4001:4000

volumes:
  mysql:
