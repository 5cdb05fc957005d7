# A late snapshot of the ledger. Each of the 1% of keys that differ has one version split in three.

# run_ledger_job URL JOB COMMAND OPTION...
run_ledger_job() { TIEOUT_CONNECTION_DB=$1 "$tieout" "$3" "$benchmarks/ledger/$2.yaml" --format jsonl "${@:4}"; }

# measure_backfill URL CLIENT MAINTENANCE: CLIENT is a function that runs the SQL on its standard
# input. The SQL in MAINTENANCE runs before each measurement.
measure_backfill() {
  local ledger_url=$1 client=$2 maintenance=$3 ordinary
  parse_updated() { sed -nE 's/.*"inserted":0,"updated":([0-9]+),"deleted":0.*/\1/p'; }
  # Undoes every run after the first two, so that each case starts from the same rows.
  restore_history() {
    while [[ $("$client" <<<"select count(*) from history where valid_from > '2022-01-01 12:00'") != 0 ]]; do
      run_ledger_job "$ledger_url" day-2 undo >/dev/null
    done
    "$client" <<<"$maintenance" >/dev/null
  }
  backfill_ledger() { run_ledger_job "$ledger_url" day-2 run --backfill --as-of 2022-01-02; }

  "$client" <<<'drop table if exists history' >/dev/null 2>&1
  run_ledger_job "$ledger_url" day-1 run --as-of 2022-01-01 >/dev/null
  run_ledger_job "$ledger_url" day-1 run --as-of 2022-01-03 >/dev/null
  echo $((rows / 100)) >"$scratch/expected"
  reset=restore_history measure '`scd2`, 1% changed: an ordinary load' "$scratch/expected" parse_updated \
    run_ledger_job "$ledger_url" day-2 run --as-of 2022-01-04
  ordinary=$wall
  reset=restore_history measure '`scd2`, 1% changed: a backfill' "$scratch/expected" parse_updated backfill_ledger
  add_remark "The backfill takes $(calculate "$wall / $ordinary") times as long."
  "$client" <<<'drop table history'
}
