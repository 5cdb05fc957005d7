# Incremental runs after 1,000 rows of the table `original` have changed. Its copies get 900 of the changes.

source "$benchmarks/harness/mariadb.sh"
export TIEOUT_DATA=$scratch/tieout-data

restart_postgres() {
  local database=$PGDATABASE
  stop_postgres
  start_postgres "$postgres_data" "$@"
  export PGDATABASE=$database
}

# Loading the data needs no logs, so they are turned on afterwards.
start_logs() {
  stop_background
  start_mariadb --log-bin="$scratch/binlog" --binlog-format=row --server-id=1
  restart_postgres '-c wal_level=logical -c max_wal_senders=4'
}

# PostgreSQL does not start with wal_level=minimal while it has a slot.
stop_logs() {
  sql -c 'select pg_drop_replication_slot(slot_name) from pg_replication_slots' >/dev/null
  restart_postgres
}

# write_jobs NAME SECTION TARGET_CONNECTION TARGET_FIELDS: writes NAME.yaml, and NAME-full.yaml without `incremental`.
write_jobs() {
  printf 'name: %s\n%s:\n  source: {connection: pg, table: original}\n  target: {connection: %s, %s}\n' "$@" >"$scratch/$1-full.yaml"
  { cat "$scratch/$1-full.yaml" && echo '  incremental: true'; } >"$scratch/$1.yaml"
}

run_job() { "$tieout" run "$scratch/$1.yaml" --format jsonl; }

# use_changing_tables ROW_COUNT: for the current database. Sets the connections, the jobs and the expected results.
use_changing_tables() {
  id_step=$(($1 / 1000))
  export TIEOUT_CONNECTION_PG=$url TIEOUT_CONNECTION_MARIA=mariadb://root@127.0.0.1:$mariadb_port/$PGDATABASE
  write_jobs pair compare pg 'table: replica'
  write_jobs across compare maria 'table: original'
  sql -c "select 'U', n * $id_step from generate_series(10, 1000, 10) n" >"$scratch/differences"
  { cat "$scratch/differences" && echo "rows $1"; } >"$scratch/expected-full"
  { cat "$scratch/expected-full" && echo incremental; } >"$scratch/expected"
  echo "0 1000 0 $(($1 - 1000))" >"$scratch/expected-load-full"
  { cat "$scratch/expected-load-full" && echo incremental; } >"$scratch/expected-load"
}

# Sets `quantity` to a new value above any that the tables were created with.
change_rows() {
  local quantity all_ids=$(seq -s, "$id_step" "$id_step" $((1000 * id_step)))
  quantity=$(sql -c "select greatest(quantity + 1, 100) from original where id = $id_step")
  local change="set quantity = $quantity where id in ($all_ids)" copied="and id % $((10 * id_step)) <> 0"
  sql -c "update original $change" -c "update replica $change $copied"
  run_mariadb "$PGDATABASE" -e "update original $change $copied"
}

parse_mode() { sed -n 's/.*"mode":"incremental".*/incremental/p' <<<"$1"; }

parse_comparison() {
  local output=$(cat)
  parse_tieout_result <<<"$output" && parse_mode "$output"
}

parse_load() {
  local output=$(cat)
  sed -nE 's/.*"inserted":([0-9]+),"updated":([0-9]+),"deleted":([0-9]+),"unchanged":([0-9]+).*/\1 \2 \3 \4/p' <<<"$output" && parse_mode "$output"
}

# measure_incremental LABEL JOB EXPECTED PARSER: sets `wall` and `database_cpu`.
measure_incremental() {
  run_job "$2" >/dev/null || (($? == 1))
  reset=change_rows measure "$1" "$scratch/$3" "$4" run_job "$2"
  "$tieout" reset "$scratch/$2.yaml" >/dev/null
}
