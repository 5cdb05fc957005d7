# Every coordinator reports the same gauges, so the rules take their maximum.
groups:
  - name: tieout-jobs
    rules:
      - alert: TieoutJobFailed
        expr: max by (job_name) (tieout_job_failed) == 1
        labels: {severity: critical}
        annotations:
          summary: "The last run of {{ $labels.job_name }} failed."
      - alert: TieoutJobDiffers
        expr: max by (job_name) (tieout_job_differs) == 1
        labels: {severity: warning}
        annotations:
          summary: "The last run of {{ $labels.job_name }} found differences."
      - alert: TieoutJobOverdue
        expr: max by (job_name) (tieout_job_overdue_seconds) > 3600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} was due over an hour ago, and its last run has not ended."
      - alert: TieoutWalRetained
        expr: max by (job_name) (tieout_job_retained_wal_bytes) > max by (job_name) (tieout_job_max_wal_bytes > 0) / 2
        labels: {severity: warning}
        annotations:
          summary: "A replication slot of {{ $labels.job_name }} retains over half of its max_wal. Run the job, or reset it."
  - name: tieout-services
    rules:
      - alert: TieoutServiceDown
        expr: up{job="tieout"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: TieoutNoCoordinator
        expr: absent(tieout_runs_active)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No coordinator is running, so no job starts.
      - alert: TieoutStateDatabaseDown
        expr: max(tieout_state_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No coordinator can read the state database, so no job starts.
      - alert: TieoutBrokerDown
        expr: max(tieout_broker_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No service can reach the broker.
      - alert: TieoutNoWorker
        expr: max by (role, connection) (tieout_workers) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.role }} is heard{{ with $labels.connection }} for {{ . }}{{ end }}."
      - alert: TieoutRunsWaiting
        expr: max(tieout_runs_queued) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Runs have been waiting to start for half an hour.
      - alert: TieoutRetrying
        expr: sum(increase(tieout_retries_total[15m])) > 30
        labels: {severity: warning}
        annotations:
          summary: Over 30 tasks were tried again in 15 minutes.
      # A worker that a poison task has just restarted counts it before its first scrape.
      - alert: TieoutDeadLetters
        expr: >-
          sum(increase(tieout_dead_letters_total[15m]) > 0
            or (tieout_dead_letters_total > 0 unless tieout_dead_letters_total offset 15m))
        labels: {severity: warning}
        annotations:
          summary: A message could not be handled, and is in the queue tieout.dead-letters.
      - alert: TieoutWebhookFailing
        expr: sum(increase(tieout_webhook_failures_total[15m])) > 3
        labels: {severity: warning}
        annotations:
          summary: The webhook keeps refusing calls.
