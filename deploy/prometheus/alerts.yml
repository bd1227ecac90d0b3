# docs/operations.md says what to do about each alert. Servers must be scraped as job="posewire".
#
# `page` means that matches are being harmed or would not survive a crash; `ticket` can wait for the
# morning. Where a counter may rise before a new server's first scrape, increase() would miss that,
# so those rules also count a series that was not there before.

groups:
  - name: posewire-service
    rules:
      - alert: PosewireUnreachable
        expr: sum by (namespace) (up{job="posewire"}) == 0 or absent(up{job="posewire"})
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No Posewire server answers.

      - alert: PosewireReplicaDown
        expr: up{job="posewire"} == 0 and on (namespace) up{job="posewire"} == 1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} does not answer, though another replica does."

      - alert: PosewireStepsSlow
        expr: |
          histogram_quantile(0.99, sum by (namespace, instance, le) (
            rate(posewire_rpc_duration_seconds_bucket{method=~"Step|StepStream|StepBatch"}[5m]))) > 0.01
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "One step in 100 on {{ $labels.instance }} takes over 10 ms."

      - alert: PosewireCallsFailing
        expr: |
          sum by (namespace, instance) (rate(
            posewire_rpc_errors_total{code=~"INTERNAL|UNKNOWN|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m]))
          / sum by (namespace, instance) (rate(posewire_rpc_duration_seconds_count[5m])) > 0.01
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} fails {{ $value | humanizePercentage }} of its calls."

      - alert: PosewireClockBehind
        expr: rate(posewire_clock_missed_ticks_total[2m]) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "The clocks of {{ $labels.instance }} keep giving up ticks."

      - alert: PosewireSessionFaults
        expr: increase(posewire_session_faults_total[15m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "A recording or a clock has stopped on {{ $labels.instance }}."

  - name: posewire-storage
    rules:
      - alert: PosewireStoreDown
        expr: posewire_store_up == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot use its store."

      - alert: PosewireStoreFull
        expr: increase(posewire_store_errors_total{reason="STORE_FULL"}[5m]) > 0
        labels: {severity: page}
        annotations:
          summary: "The store of {{ $labels.instance }} has no room."

      - alert: PosewireStoreDamaged
        expr: increase(posewire_store_errors_total{reason="STORE_DAMAGED"}[5m]) > 0
        labels: {severity: page}
        annotations:
          summary: "The store of {{ $labels.instance }} is damaged."

      - alert: PosewireCheckpointsLate
        expr: posewire_checkpoint_age_seconds > 30
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "A session on {{ $labels.instance }} has gone unsaved for {{ $value | humanizeDuration }}."

      - alert: PosewireCrashRecoveries
        expr: |
          increase(posewire_recoveries_total{kind="crash"}[15m]) > 0
          or (posewire_recoveries_total{kind="crash"} > 0 unless posewire_recoveries_total offset 15m)
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} took over sessions whose server had vanished."

      - alert: PosewireMatchesLost
        expr: |
          sum by (namespace, instance) (
            increase(posewire_recoveries_total{kind="failed"}[15m]) > 0
            or (posewire_recoveries_total{kind="failed"} > 0 unless posewire_recoveries_total offset 15m)
            or increase(posewire_rpc_errors_total{code="DATA_LOSS", method=~"Step|StepStream|StepBatch"}[15m]) > 0
            or (posewire_rpc_errors_total{code="DATA_LOSS", method=~"Step|StepStream|StepBatch"} > 0
                unless posewire_rpc_errors_total offset 15m))
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} could not carry a session on."

  - name: posewire-limits
    rules:
      - alert: PosewireMemoryNearLimit
        expr: posewire_reserved_memory_bytes / ignoring (limit) posewire_limit_bytes{limit="max-memory-bytes"} > 0.9
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} has used {{ $value | humanizePercentage }} of its memory limit."

      - alert: PosewireRefusingCalls
        expr: rate(posewire_limit_refusals_total[2m]) > 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing calls at --{{ $labels.limit }}."

      - alert: PosewireAccessDenied
        expr: sum by (namespace, reason) (rate(posewire_access_denied_total[5m])) > 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "Over one call a second is denied with {{ $labels.reason }}."

      - alert: PosewireTokensFileBroken
        expr: posewire_tokens_file_ok == 0
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} cannot read its tokens file, and goes by the last good one."
