rule_files: [../../conf/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'nimsum_host_unfit{host="a"}', values: 0x9 1x9 }
      - { series: nimsum_check_start_time_seconds, values: 0x2300 }
      - { series: 'nimsum_check_verdict{verdict="incomplete"}', values: 1x200 }
    alert_rule_test:
      - { eval_time: 5m, alertname: NimsumHostUnfit, exp_alerts: [] }
      - eval_time: 15m
        alertname: NimsumHostUnfit
        exp_alerts: [{ exp_labels: { host: a }, exp_annotations: { summary: a failed its check } }]
      - { eval_time: 35h, alertname: NimsumCheckStopped, exp_alerts: [] }
      - eval_time: 37h
        alertname: NimsumCheckStopped
        exp_alerts: [{ exp_annotations: { summary: No check has started for 36 hours } }]
      - { eval_time: 1h, alertname: NimsumCheckIncomplete, exp_alerts: [] }
      - eval_time: 3h
        alertname: NimsumCheckIncomplete
        exp_alerts: [{ exp_labels: { verdict: incomplete }, exp_annotations: { summary: The last check gave no verdict } }]
