# Prometheus rules for a nightly check's metrics.prom.
groups:
  - name: nimsum
    rules:
      - alert: NimsumHostUnfit
        expr: nimsum_host_unfit == 1
        annotations:
          summary: "{{ $labels.host }} failed its check"
      - alert: NimsumCheckStopped
        expr: time() - nimsum_check_start_time_seconds > 36 * 3600 or absent(nimsum_check_start_time_seconds)
        annotations:
          summary: No check has started for 36 hours
      # A running check is incomplete too, so this must be longer than a check takes.
      - alert: NimsumCheckIncomplete
        expr: nimsum_check_verdict{verdict="incomplete"} == 1
        for: 2h
        annotations:
          summary: The last check gave no verdict
