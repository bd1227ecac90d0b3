# promtool test rules deploy/prometheus/alerts_test.yml
#
# Server "a" has each trouble. Server "b" comes near it, and must stay quiet.

rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: every server is down
    interval: 1m
    input_series:
      - {series: 'up{job="posewire", instance="a"}', values: 1 1 0x10}
      - {series: 'up{job="posewire", instance="b"}', values: 1 1 0x10}
    alert_rule_test:
      - {eval_time: 2m, alertname: PosewireUnreachable}
      - eval_time: 3m
        alertname: PosewireUnreachable
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: No Posewire server answers.}
      - {eval_time: 10m, alertname: PosewireReplicaDown}

  - name: there is no server to scrape
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x5}
    alert_rule_test:
      - eval_time: 2m
        alertname: PosewireUnreachable
        exp_alerts:
          - exp_labels: {severity: page, job: posewire}
            exp_annotations: {summary: No Posewire server answers.}

  - name: one replica is down, and another only restarts
    interval: 1m
    input_series:
      - {series: 'up{job="posewire", instance="a"}', values: 0x10}
      - {series: 'up{job="posewire", instance="b"}', values: 1x7 0 0}
      - {series: 'up{job="posewire", instance="c"}', values: 1x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: PosewireUnreachable}
      - eval_time: 9m
        alertname: PosewireReplicaDown
        exp_alerts:
          - exp_labels: {severity: ticket, job: posewire, instance: a}
            exp_annotations: {summary: "a does not answer, though another replica does."}

  - name: steps are slow, but slow uploads do not count
    interval: 1m
    input_series:
      - {series: 'posewire_rpc_duration_seconds_bucket{instance="a", method="StepStream", le="0.01"}', values: 0+980x15}
      - {series: 'posewire_rpc_duration_seconds_bucket{instance="a", method="StepStream", le="0.025"}', values: 0+1000x15}
      - {series: 'posewire_rpc_duration_seconds_bucket{instance="a", method="StepStream", le="+Inf"}', values: 0+1000x15}
      - {series: 'posewire_rpc_duration_seconds_bucket{instance="b", method="Step", le="0.01"}', values: 0+995x15}
      - {series: 'posewire_rpc_duration_seconds_bucket{instance="b", method="Step", le="0.025"}', values: 0+1000x15}
      - {series: 'posewire_rpc_duration_seconds_bucket{instance="b", method="Step", le="+Inf"}', values: 0+1000x15}
      - {series: 'posewire_rpc_duration_seconds_bucket{instance="b", method="UploadRig", le="+Inf"}', values: 0+500x15}
    alert_rule_test:
      - {eval_time: 9m, alertname: PosewireStepsSlow}
      - eval_time: 12m
        alertname: PosewireStepsSlow
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: One step in 100 on a takes over 10 ms.}

  - name: calls fail, but callers' own mistakes do not count
    interval: 1m
    input_series:
      - {series: 'posewire_rpc_duration_seconds_count{instance="a"}', values: 0+1000x15}
      - {series: 'posewire_rpc_errors_total{instance="a", code="UNAVAILABLE"}', values: 0+50x15}
      - {series: 'posewire_rpc_duration_seconds_count{instance="b"}', values: 0+1000x15}
      - {series: 'posewire_rpc_errors_total{instance="b", code="UNAVAILABLE"}', values: 0+5x15}
      - {series: 'posewire_rpc_errors_total{instance="b", code="NOT_FOUND"}', values: 0+500x15}
    alert_rule_test:
      - eval_time: 12m
        alertname: PosewireCallsFailing
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: a fails 5% of its calls.}

  - name: clocks and recordings
    interval: 1m
    input_series:
      - {series: 'posewire_clock_missed_ticks_total{instance="a"}', values: 0+3x20}
      - {series: 'posewire_clock_missed_ticks_total{instance="b"}', values: 0x5 90x14}
      - {series: 'posewire_session_faults_total{instance="a"}', values: 0 0 1x20}
      - {series: 'posewire_session_faults_total{instance="b"}', values: 4x20}
    alert_rule_test:
      - eval_time: 7m
        alertname: PosewireClockBehind
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: The clocks of a keep giving up ticks.}
      - eval_time: 3m
        alertname: PosewireSessionFaults
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations: {summary: A recording or a clock has stopped on a.}
      - {eval_time: 20m, alertname: PosewireSessionFaults}

  - name: the store is down, but a restart of it passes
    interval: 1m
    input_series:
      - {series: 'posewire_store_up{instance="a"}', values: 1 0 0 0 1}
      - {series: 'posewire_store_up{instance="b"}', values: 1 1 1 0 1}
      - {series: 'posewire_checkpoint_age_seconds{instance="a"}', values: 2 2 45 105 2}
      - {series: 'posewire_checkpoint_age_seconds{instance="b"}', values: 2 2 2 35 2}
    alert_rule_test:
      - eval_time: 3m
        alertname: PosewireStoreDown
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: a cannot use its store.}
      - eval_time: 3m
        alertname: PosewireCheckpointsLate
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: A session on a has gone unsaved for 1m 45s.}
      - {eval_time: 4m, alertname: PosewireStoreDown}

  - name: the store is full, or damaged
    interval: 1m
    input_series:
      - {series: 'posewire_store_errors_total{instance="a", reason="STORE_FULL"}', values: 0 0 1x10}
      - {series: 'posewire_store_errors_total{instance="a", reason="STORE_DAMAGED"}', values: 0x8 1 1}
      - {series: 'posewire_store_errors_total{instance="b", reason="STORE_UNAVAILABLE"}', values: 0+9x10}
    alert_rule_test:
      - eval_time: 2m
        alertname: PosewireStoreFull
        exp_alerts:
          - exp_labels: {severity: page, instance: a, reason: STORE_FULL}
            exp_annotations: {summary: The store of a has no room.}
      - {eval_time: 10m, alertname: PosewireStoreFull}
      - eval_time: 10m
        alertname: PosewireStoreDamaged
        exp_alerts:
          - exp_labels: {severity: page, instance: a, reason: STORE_DAMAGED}
            exp_annotations: {summary: The store of a is damaged.}

  - name: crashes count, even before a first scrape, but handovers do not
    interval: 1m
    input_series:
      - {series: 'posewire_recoveries_total{instance="a", kind="crash"}', values: 0x19 3x20}
      - {series: 'posewire_recoveries_total{instance="new", kind="crash"}', values: _x20 3x20}
      - {series: 'posewire_recoveries_total{instance="b", kind="crash"}', values: _x20 0x20}
      - {series: 'posewire_recoveries_total{instance="b", kind="handover"}', values: _x20 9+9x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: PosewireCrashRecoveries
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a, kind: crash}
            exp_annotations: {summary: a took over sessions whose server had vanished.}
          - exp_labels: {severity: ticket, instance: new, kind: crash}
            exp_annotations: {summary: new took over sessions whose server had vanished.}
      - {eval_time: 40m, alertname: PosewireCrashRecoveries}
      - {eval_time: 20m, alertname: PosewireMatchesLost}

  - name: matches are lost, but a user's damaged snapshot does not count
    interval: 1m
    input_series:
      - {series: 'posewire_recoveries_total{instance="a", kind="failed"}', values: 0x19 1x20}
      - {series: 'posewire_rpc_errors_total{instance="new", code="DATA_LOSS", method="StepStream"}', values: _x20 1x20}
      - {series: 'posewire_rpc_errors_total{instance="b", code="DATA_LOSS", method="RestoreSnapshot"}', values: 0+1x40}
    alert_rule_test:
      - eval_time: 20m
        alertname: PosewireMatchesLost
        exp_alerts:
          - exp_labels: {severity: page, instance: a}
            exp_annotations: {summary: a could not carry a session on.}
          - exp_labels: {severity: page, instance: new}
            exp_annotations: {summary: new could not carry a session on.}
      - {eval_time: 40m, alertname: PosewireMatchesLost}

  - name: limits
    interval: 1m
    input_series:
      - {series: 'posewire_reserved_memory_bytes{instance="a"}', values: 950x15}
      - {series: 'posewire_limit_bytes{instance="a", limit="max-memory-bytes"}', values: 1000x15}
      - {series: 'posewire_reserved_memory_bytes{instance="b"}', values: 850x15}
      - {series: 'posewire_limit_bytes{instance="b", limit="max-memory-bytes"}', values: 1000x15}
      - {series: 'posewire_limit_bytes{instance="b", limit="max-reply-bytes"}', values: 10x15}
      - {series: 'posewire_limit_refusals_total{instance="a", limit="max-sessions"}', values: 0+2x15}
      - {series: 'posewire_limit_refusals_total{instance="b", limit="max-sessions"}', values: 0x10 500x5}
    alert_rule_test:
      - eval_time: 6m
        alertname: PosewireMemoryNearLimit
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations: {summary: a has used 95% of its memory limit.}
      - eval_time: 12m
        alertname: PosewireRefusingCalls
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a, limit: max-sessions}
            exp_annotations: {summary: a keeps refusing calls at --max-sessions.}

  - name: access
    interval: 1m
    input_series:
      - {series: 'posewire_access_denied_total{instance="a", reason="TOKEN_INVALID"}', values: 0+120x20}
      - {series: 'posewire_access_denied_total{instance="b", reason="TOKEN_EXPIRED"}', values: 0+10x20}
      - {series: 'posewire_tokens_file_ok{instance="a"}', values: 1 0x5}
      - {series: 'posewire_tokens_file_ok{instance="b"}', values: 1 1 1 0 1}
    alert_rule_test:
      - eval_time: 15m
        alertname: PosewireAccessDenied
        exp_alerts:
          - exp_labels: {severity: ticket, reason: TOKEN_INVALID}
            exp_annotations: {summary: Over one call a second is denied with TOKEN_INVALID.}
      - eval_time: 3m
        alertname: PosewireTokensFileBroken
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations: {summary: "a cannot read its tokens file, and goes by the last good one."}
