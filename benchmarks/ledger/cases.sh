# A nine-column ledger in which every 100th row changes, with its history in the same database.

# load_ledger URL DAY: loads the table ledger_DAY into `history`.
load_ledger() {
  TIEOUT_CONNECTION_DB=$1 "$tieout" run "$benchmarks/ledger/day-$2.yaml" --as-of "2022-01-0$2" --format jsonl
}

# measure_ledger_loads URL CLIENT: CLIENT is a function that runs the SQL on its standard input. The
# SQL of each peer and each reset is in the scenario's directory.
measure_ledger_loads() {
  local ledger_url=$1 client=$2 ours
  run_script() { "$client" <"$here/$1.sql"; }
  count_history() { "$client" <<<'select count(distinct key_hash) from history where is_current'; }
  count_changes() { "$client" <<<"select count(*) from $1 where $2 > '2022-01-01 12:00'"; }

  echo "$rows" >"$scratch/expected"
  reset='run_script drop' measure 'First `scd2`: `CREATE TABLE AS` with the same hashes and indexes' \
    "$scratch/expected" count_history run_script create-table-as
  local peer=$wall
  reset='run_script drop' measure 'First `scd2`: tieout run' "$scratch/expected" count_history load_ledger "$ledger_url" 1
  add_remark "\`CREATE TABLE AS\` takes $(calculate "$peer / $wall") times as long."

  run_script dbt-first >/dev/null
  echo $((rows / 100)) >"$scratch/expected"
  count_our_changes() { count_changes history valid_from; }
  count_dbt_changes() { count_changes dbt_history dbt_valid_from; }
  restore_first_day() { run_script restore >/dev/null; }
  reset=restore_first_day measure '`scd2`, 1% changed: tieout run' "$scratch/expected" count_our_changes load_ledger "$ledger_url" 2
  ours=$wall
  reset=restore_first_day measure '`scd2`, 1% changed: SQL shaped like a dbt snapshot' "$scratch/expected" count_dbt_changes run_script dbt-snapshot
  add_remark "The dbt-shaped SQL takes $(calculate "$wall / $ours") times as long."
  run_script drop
}
