# Prometheus alerting rules for shopgraph. They expect the scrape job to be named "shopgraph".
# After a change:  promtool test rules ops/alerts.test.yml
groups:
  - name: shopgraph
    rules:
      - alert: ShopgraphInstanceDown
        expr: up{job="shopgraph"} == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: It is down, or refuses the scraper's token. No other alert can fire for it.

      - alert: ShopgraphMysqlUnreachable
        expr: shopgraph_log_reachable == 0 unless shopgraph_log_read_only == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reach MySQL"
          description: Cached answers are marked stale. Misses and writes fail.

      - alert: ShopgraphMysqlReadOnly
        expr: shopgraph_log_read_only == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} is connected to a read-only MySQL"
          description: Writes fail, and reads bypass the cache. DATABASE_URL must lead to the primary.

      - alert: ShopgraphReplicaUnreachable
        expr: shopgraph_replica_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot reach its MySQL replica"
          description: Answers are still correct, but the primary takes every miss.

      - alert: ShopgraphRedisUnreachable
        expr: shopgraph_redis_breaker_open == 1
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis"
          description: Answers are still correct, but MySQL takes every LRU miss and writes are slower.

      - alert: ShopgraphRedisRefusesWrites
        expr: avg_over_time(shopgraph_redis_refuses_writes[10m]) > 0.5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Redis takes no new entries from {{ $labels.instance }}
          description: Usually it is full and cannot evict. The instance's log names the cause.

      - alert: ShopgraphRequestsFailing
        # Throttled requests count on neither side, so a flood neither raises this nor hides it.
        expr: |
          sum by (job) (rate(shopgraph_request_errors_total{code=~"BUSY|UNAVAILABLE|INTERNAL_SERVER_ERROR"}[5m]))
            > 0.01 * (
              sum by (job) (rate(shopgraph_request_duration_seconds_count[5m]))
                - sum by (job) (rate(shopgraph_request_errors_total{code="RATE_LIMITED"}[5m]))
              or sum by (job) (rate(shopgraph_request_duration_seconds_count[5m]))
            )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: More than 1 request in 100 fails because of the server
          description: Look at shopgraph_request_errors_total by code. BUSY means that MySQL is not keeping up.

      - alert: ShopgraphWritesWaitingOutLeases
        # A crash causes a burst of these. `for` outlasts the window, so one burst stays quiet.
        expr: sum by (job) (increase(shopgraph_barrier_timeouts_total[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Writes keep waiting a whole lease for some instance
          description: An instance is stalling or crashing. "shopgraph cache status" shows which one lags.

      - alert: ShopgraphLeaseLapsing
        expr: increase(shopgraph_lease_lapses_total[10m]) > 5
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} keeps losing its lease"
          description: It is short of CPU, or MySQL is slow to commit. Meanwhile its reads wait for the change log.

      - alert: ShopgraphTriggersOutdated
        expr: shopgraph_triggers{state=~"outdated|missing"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} finds the triggers {{ $labels.state }}"
          description: Reads of their tables are not cached. Run "shopgraph triggers install".
