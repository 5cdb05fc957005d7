# The same jobs in one process and through the broker; paging over REST.

source "$benchmarks/sales/mariadb.sh"
source "$here/services.sh"

# write_job SOURCE_CONNECTION TARGET_CONNECTION TARGET_TABLE [SOURCE_WHERE [TARGET_WHERE]]
write_job() {
  cat >"$scratch/job.yaml" <<YAML
name: benchmark
compare:
  source: {connection: $1, table: original${4:+, where: "$4"}}
  target: {connection: $2, table: $3${5:+, where: "$5"}}
YAML
}

run_job() { "$tieout" run "$scratch/job.yaml" --format jsonl "$@"; }

# time_local_and_remote LABEL [PARSER]
time_local_and_remote() {
  local near before parser=${2-parse_tieout_result}
  TIEOUT_CONNECTION_PG=$url TIEOUT_CONNECTION_MARIA=$mariadb_url \
    measure "$1: in one process" "$scratch/expected" "$parser" run_job
  near=$wall
  before=$(get_bytes_sent)
  measure "$1: through the services" "$scratch/expected" "$parser" run_job --server "$server"
  add_remark "$1: the services take $(calculate "$wall / $near") times as long, and send $(
    calculate "($(get_bytes_sent) - $before) / 3 * 100 / $(sql -c "select pg_table_size('original')")"
  )% of the table's size through the broker."
}

print_section "A deployment, $rows rows"
prewarm_tables original scattered
expect_planted scattered
write_job pg pg scattered
time_local_and_remote "Two PostgreSQL tables, 100 differences"
write_job pg maria scattered
time_local_and_remote "PostgreSQL against MariaDB, 100 differences"
prewarm_tables one_percent
expect_planted one_percent
write_job pg pg one_percent
time_local_and_remote "Two PostgreSQL tables, 1% different"

write_job pg pg original "id <= $((rows / 10))" "id < 0"
echo "0 $((rows / 10)) 0" >"$scratch/expected"
time_local_and_remote "$((rows / 10)) rows, all missing from the target" parse_tieout_counts
id=$(call_api 'runs?limit=1' | sed -E 's/^[^:]*"id":"([^"]*)".*|.*\[\{"id":"([^"]*)".*/\1\2/')
slowest=0
for request in runs $(for ((after = 0; after < rows / 10; after += rows / 500)); do echo "runs/$id/differences?after=$after"; done); do
  started=$(date +%s%N)
  call_api "$request" >"$scratch/page" && [[ -s $scratch/page ]] || fail "GET /api/$request failed"
  took=$((($(date +%s%N) - started) / 1000000))
  ((took < slowest)) || slowest=$took
done
add_remark "The list of runs and 50 pages of 1,000 of those differences: the slowest request takes $slowest ms."
