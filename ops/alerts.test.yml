# Each rule fires for its fault, and stays quiet through a blip. One sample a minute.
rule_files:
  - alerts.yml

tests:
  - name: a healthy instance with blips and careless clients raises nothing
    interval: 1m
    input_series:
      - series: up{job="shopgraph", instance="a"}
        values: 1x4 0 1x20
      - series: shopgraph_log_reachable{job="shopgraph", instance="a"}
        values: 1x4 0 1x20
      - series: shopgraph_redis_breaker_open{job="shopgraph", instance="a"}
        values: 0x4 1 0x20
      - series: shopgraph_barrier_timeouts_total{job="shopgraph", instance="a"}
        values: 0x4 30x20
      - series: shopgraph_lease_lapses_total{job="shopgraph", instance="a"}
        values: 0x4 1x20
      - series: shopgraph_request_duration_seconds_count{job="shopgraph", instance="a", tier="memo"}
        values: 0+1000x25
      - series: shopgraph_request_errors_total{job="shopgraph", instance="a", code="BUSY"}
        values: 0+5x25
      - series: shopgraph_request_errors_total{job="shopgraph", instance="a", code="BAD_USER_INPUT"}
        values: 0+500x25
      - series: shopgraph_request_errors_total{job="shopgraph", instance="a", code="RATE_LIMITED"}
        values: 0+400x25
      - series: shopgraph_log_read_only{job="shopgraph", instance="a"}
        values: 0x4 1 0x20
      - series: shopgraph_redis_refuses_writes{job="shopgraph", instance="a"}
        values: 0x4 1 0x20
    promql_expr_test:
      - expr: max_over_time(ALERTS{alertstate="firing"}[25m])
        eval_time: 25m
        exp_samples: []

  - name: each lasting fault raises its alert
    interval: 1m
    input_series:
      - series: up{job="shopgraph", instance="b"}
        values: 0x20
      - series: shopgraph_log_reachable{job="shopgraph", instance="a"}
        values: 0x20
      - series: shopgraph_redis_breaker_open{job="shopgraph", instance="a"}
        values: 1x20
      - series: shopgraph_barrier_timeouts_total{job="shopgraph", instance="a"}
        values: 0+1x20
      - series: shopgraph_lease_lapses_total{job="shopgraph", instance="a"}
        values: 0+1x20
      - series: shopgraph_request_duration_seconds_count{job="shopgraph", instance="a", tier="memo"}
        values: 0+1000x20
      - series: shopgraph_request_errors_total{job="shopgraph", instance="a", code="BUSY"}
        values: 0+20x20
      - series: shopgraph_redis_refuses_writes{job="shopgraph", instance="a"}
        values: 1x20
      - series: shopgraph_replica_up{job="shopgraph", instance="a"}
        values: 0x20
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="ShopgraphInstanceDown"}', value: 1 }
          - { labels: '{alertname="ShopgraphMysqlUnreachable"}', value: 1 }
          - { labels: '{alertname="ShopgraphReplicaUnreachable"}', value: 1 }
          - { labels: '{alertname="ShopgraphRedisUnreachable"}', value: 1 }
          - { labels: '{alertname="ShopgraphRedisRefusesWrites"}', value: 1 }
          - { labels: '{alertname="ShopgraphRequestsFailing"}', value: 1 }
          - { labels: '{alertname="ShopgraphWritesWaitingOutLeases"}', value: 1 }
          - { labels: '{alertname="ShopgraphLeaseLapsing"}', value: 1 }

  - name: a read-only primary is told from an unreachable one, and a flood hides no failures
    interval: 1m
    input_series:
      - series: shopgraph_log_reachable{job="shopgraph", instance="a"}
        values: 0x20
      - series: shopgraph_log_read_only{job="shopgraph", instance="a"}
        values: 1x20
      - series: shopgraph_request_duration_seconds_count{job="shopgraph", instance="a", tier="none"}
        values: 0+100000x20
      - series: shopgraph_request_errors_total{job="shopgraph", instance="a", code="RATE_LIMITED"}
        values: 0+99000x20
      - series: shopgraph_request_errors_total{job="shopgraph", instance="a", code="UNAVAILABLE"}
        values: 0+20x20
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="ShopgraphMysqlReadOnly"}', value: 1 }
          - { labels: '{alertname="ShopgraphRequestsFailing"}', value: 1 }

  - name: triggers that stay outdated raise an alert, and unneeded ones never
    interval: 1m
    input_series:
      - series: shopgraph_triggers{job="shopgraph", instance="a", state="outdated"}
        values: 1x40
      - series: shopgraph_triggers{job="shopgraph", instance="b", state="outdated"}
        values: 0x37 1x3
      - series: shopgraph_triggers{job="shopgraph", instance="c", state="unneeded"}
        values: 1x40
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - { labels: '{alertname="ShopgraphTriggersOutdated", instance="a"}', value: 1 }
