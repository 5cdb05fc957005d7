# Incremental runs compared with full ones and with pg_comparator, and the latency of --follow.

command -v pg_comparator >/dev/null || fail "pg_comparator is missing: apt-get install postgresql-comparator"
source "$benchmarks/incremental/cases.sh"
source "$benchmarks/sales/copy-to-mariadb.sh"

server=http://127.0.0.1:$((PGPORT + 9))
call_server() { curl -fs -H "Authorization: Bearer $(cat "$TIEOUT_DATA/token")" -H 'Content-Type: application/json' "$server/api/$1" "${@:2}"; }

# run_on_server JOB: by the API, so that no JVM starts.
run_on_server() {
  local id=run-$RANDOM$RANDOM
  call_server runs -d "{\"id\": \"$id\", \"job\": \"$(sed -z 's/\n/\\n/g' "$scratch/$1.yaml")\"}" >/dev/null
  call_server "runs/$id?wait=60" >/dev/null && call_server "runs/$id/result"
}

# compare_modes LABEL JOB EXPECTED PARSER
compare_modes() {
  reset=change_rows measure "$1: full" "$scratch/$3-full" "$4" run_job "$2-full"
  local full_wall=$wall full_cpu=$database_cpu
  measure_incremental "$1: incremental" "${@:2}"
  add_remark "$1: the full run takes $(calculate "$full_wall / $wall") times as long; the incremental one takes $(calculate "100 * $database_cpu / $full_cpu")% of its database CPU."
  command_wall=$wall
  for _ in {1..6}; do change_rows && run_on_server "$2" >/dev/null; done
  reset=change_rows measure "$1: incremental, on a warm server" "$scratch/$3" "$4" run_on_server "$2"
  add_remark "$1: the full run takes $(calculate "$full_wall / $wall") times as long as the one on the server."
  call_server "incremental/states/$2" -X DELETE >/dev/null
}

# Plants five differences while pgbench writes both tables, and times each until it is printed.
measure_follow() {
  local count=${#background[@]} id start delays=()
  start_background follow "$tieout" run "$scratch/pair.yaml" --follow --format jsonl
  wait_until follow grep -q summary "$scratch/follow.log"
  start_background pgbench "$postgres_bin/pgbench" -n -c 4 -R 1000 -T 20 -D rows="$rows" -f "$here/writes.sql"
  local writer=$pid
  for id in 1 2 3 4 5; do
    sleep 1.$((id * 2 - 1))
    start=$EPOCHREALTIME
    sql -c "update replica set quantity = -quantity where id = $id"
    wait_until follow grep -q "\"key\":{\"id\":\"$id\"}" "$scratch/follow.log"
    delays+=("$(calculate "$EPOCHREALTIME - $start")")
  done
  wait "$writer"
  stop_background "$count"
  # The changes of `amount` are reverted too, since MariaDB's copy lacks them.
  sql -c 'update replica set quantity = abs(quantity) where id <= 5' \
    -c 'update original set amount = id * 104729 % 10000000 * 0.01 where amount <> id * 104729 % 10000000 * 0.01' \
    -c 'update replica set amount = id * 104729 % 10000000 * 0.01 where amount <> id * 104729 % 10000000 * 0.01'
  "$tieout" reset "$scratch/pair.yaml" >/dev/null
  add_remark "Under --follow at $(awk '/^tps/ {printf "%.0f", $3}' "$scratch/pgbench.log") transactions a second, planted differences were printed after ${delays[*]} s."
}

"$tieout" --version >/dev/null # builds the server
use_database "incremental_$rows" -v rows="$rows" -f "$here/data.sql"
start_mariadb
run_mariadb -e "create database if not exists $PGDATABASE"
copy_to_mariadb original
use_changing_tables "$rows"
write_jobs history load pg 'table: history'
run_job history-full >/dev/null
sql -c 'vacuum (analyze) history'
start_logs
prewarm_tables original replica history
run_mariadb "$PGDATABASE" -e 'select sum(quantity) from original' >/dev/null # into the buffer pool
start_background serve "$tieout" serve --port $((PGPORT + 9))
wait_until serve call_server runs

print_section "Incremental runs, with 1,000 of $rows rows changed"
compare_modes '`scd2` load' history expected-load parse_load
compare_modes 'PostgreSQL against MariaDB' across expected parse_comparison
compare_modes 'PostgreSQL pair' pair expected parse_comparison
server_wall=$wall
peer=pgsql://$PGUSER@$PGHOST:$PGPORT/$PGDATABASE
measure 'PostgreSQL pair: pg_comparator' "$scratch/differences" parse_pg_comparator_result \
  pg_comparator --checksum-function=fnv --use-key --size="$rows" "$peer/original" "$peer/replica"
add_remark "pg_comparator takes $(calculate "$wall / $command_wall") times as long as the incremental command, and $(calculate "$wall / $server_wall") times as long as the server."
write_jobs tiny compare pg 'table: tiny'
sed -i 's/original/tiny/' "$scratch/tiny-full.yaml"
echo 'rows 1' >"$scratch/expected-tiny"
measure 'Start-up: a full run of one row' "$scratch/expected-tiny" parse_tieout_result run_job tiny-full
measure_follow
stop_background
stop_logs
