# Each rule is inactive at one time and fires once at another: promtool test rules alerts-test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a failed job alerts once for two coordinators
    interval: 1m
    input_series:
      - {series: 'tieout_job_failed{job_name="orders", instance="a"}', values: 0 0 1}
      - {series: 'tieout_job_failed{job_name="orders", instance="b"}', values: 0 0 1}
    alert_rule_test:
      - {alertname: TieoutJobFailed, eval_time: 1m}
      - alertname: TieoutJobFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: orders}
            exp_annotations: {summary: "The last run of orders failed."}

  - name: differences alert until a run finds none
    interval: 1m
    input_series:
      - {series: 'tieout_job_differs{job_name="orders", instance="a"}', values: 1 1 0}
      - {series: 'tieout_job_differs{job_name="orders", instance="b"}', values: 1 1 0}
    alert_rule_test:
      - {alertname: TieoutJobDiffers, eval_time: 2m}
      - alertname: TieoutJobDiffers
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: orders}
            exp_annotations: {summary: "The last run of orders found differences."}

  - name: a job is overdue after an hour
    interval: 1m
    input_series:
      - {series: 'tieout_job_overdue_seconds{job_name="orders", instance="a"}', values: 0+60x70}
      - {series: 'tieout_job_overdue_seconds{job_name="orders", instance="b"}', values: 0+60x70}
    alert_rule_test:
      - {alertname: TieoutJobOverdue, eval_time: 60m}
      - alertname: TieoutJobOverdue
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: orders}
            exp_annotations: {summary: "orders was due over an hour ago, and its last run has not ended."}

  - name: retained WAL alerts above half of its limit
    interval: 1m
    input_series:
      - {series: 'tieout_job_retained_wal_bytes{job_name="orders", instance="a"}', values: 0 500 501}
      - {series: 'tieout_job_max_wal_bytes{job_name="orders", instance="a"}', values: 1000 1000 1000}
    alert_rule_test:
      - {alertname: TieoutWalRetained, eval_time: 1m}
      - alertname: TieoutWalRetained
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: warning, job_name: orders}
            exp_annotations: {summary: "A replication slot of orders retains over half of its max_wal. Run the job, or reset it."}

  - name: a restart is no outage
    interval: 1m
    input_series:
      - {series: 'up{job="tieout", instance="a"}', values: 0+0x10}
      - {series: 'up{job="other", instance="b"}', values: 0+0x10}
    alert_rule_test:
      - {alertname: TieoutServiceDown, eval_time: 4m}
      - alertname: TieoutServiceDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, job: tieout, instance: a}
            exp_annotations: {summary: "a does not answer."}

  - name: one coordinator is enough
    interval: 1m
    input_series:
      - {series: 'tieout_runs_active{instance="a"}', values: 0 stale}
      - {series: 'tieout_runs_active{instance="b"}', values: 0+0x10 stale}
    alert_rule_test:
      - {alertname: TieoutNoCoordinator, eval_time: 10m}
      - alertname: TieoutNoCoordinator
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No coordinator is running, so no job starts."}

  - name: the state database is down when no coordinator has it
    interval: 1m
    input_series:
      - {series: 'tieout_state_up{instance="a"}', values: 0+0x10}
      - {series: 'tieout_state_up{instance="b"}', values: 1+0x5 0+0x4}
    alert_rule_test:
      - {alertname: TieoutStateDatabaseDown, eval_time: 5m}
      - alertname: TieoutStateDatabaseDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No coordinator can read the state database, so no job starts."}

  - name: the broker is down when no service has it
    interval: 1m
    input_series:
      - {series: 'tieout_broker_up{instance="a"}', values: 0+0x10}
      - {series: 'tieout_broker_up{instance="b"}', values: 1+0x5 0+0x4}
    alert_rule_test:
      - {alertname: TieoutBrokerDown, eval_time: 5m}
      - alertname: TieoutBrokerDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No service can reach the broker."}

  - name: a connection loses its last extractor
    interval: 1m
    input_series:
      - {series: 'tieout_workers{role="extractor", connection="erp", instance="a"}', values: 2 1 0+0x5}
      - {series: 'tieout_workers{role="extractor", connection="erp", instance="b"}', values: 2 1 0+0x5}
    alert_rule_test:
      - {alertname: TieoutNoWorker, eval_time: 3m}
      - alertname: TieoutNoWorker
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, role: extractor, connection: erp}
            exp_annotations: {summary: "No extractor is heard for erp."}

  - name: a burst of runs may wait for a while
    interval: 1m
    input_series:
      - {series: 'tieout_runs_queued{instance="a"}', values: 5+0x40}
      - {series: 'tieout_runs_queued{instance="b"}', values: 5+0x40}
    alert_rule_test:
      - {alertname: TieoutRunsWaiting, eval_time: 29m}
      - alertname: TieoutRunsWaiting
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Runs have been waiting to start for half an hour."}

  - name: a few retries are normal
    interval: 1m
    input_series:
      - {series: 'tieout_retries_total{cause="lost", instance="a"}', values: 0+0x15 10+10x5}
      - {series: 'tieout_retries_total{cause="lost", instance="b"}', values: 0+1x21}
    alert_rule_test:
      - {alertname: TieoutRetrying, eval_time: 15m}
      - alertname: TieoutRetrying
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Over 30 tasks were tried again in 15 minutes."}

  - name: a dead letter on a worker that has been running
    interval: 1m
    input_series:
      - {series: 'tieout_dead_letters_total{instance="a"}', values: 0+0x20 1+0x5}
      - {series: 'tieout_dead_letters_total{instance="b"}', values: 0+0x26}
    alert_rule_test:
      - {alertname: TieoutDeadLetters, eval_time: 20m}
      - alertname: TieoutDeadLetters
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A message could not be handled, and is in the queue tieout.dead-letters."}

  - name: a dead letter before the first scrape
    interval: 1m
    input_series:
      - {series: 'tieout_dead_letters_total{instance="a"}', values: 1+0x30}
    alert_rule_test:
      - {alertname: TieoutDeadLetters, eval_time: 20m}
      - alertname: TieoutDeadLetters
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A message could not be handled, and is in the queue tieout.dead-letters."}

  - name: one refused call is tried again
    interval: 1m
    input_series:
      - {series: 'tieout_webhook_failures_total{instance="a"}', values: 0+0x10 1+1x8}
      - {series: 'tieout_webhook_failures_total{instance="b"}', values: 0+0x19}
    alert_rule_test:
      - {alertname: TieoutWebhookFailing, eval_time: 11m}
      - alertname: TieoutWebhookFailing
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The webhook keeps refusing calls."}
