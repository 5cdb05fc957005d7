# A slowed source with a UUID key, read by one extractor, by four, and by one that three others join.

use_database "by_uuid_$rows" -v rows="$rows" -f "$here/data.sql"
source "$here/../deployment/services.sh"

# The source waits 0.2 s at every 10,000th row, which leaves the cores idle most of the time.
cat >"$scratch/job.yaml" <<YAML
name: benchmark
compare:
  source: {connection: slow, table: by_uuid, where: "case when line % 10000 = 1 then pg_sleep(0.2) is not null else true end"}
  target: {connection: pg, table: by_uuid}
YAML
echo "rows $rows" >"$scratch/expected"

run_slowed_job() { "$tieout" run "$scratch/job.yaml" --format jsonl --server "$server"; }

# The three processes are started with the run, so their start-up is part of its time.
run_with_joining_extractors() {
  for _ in 2 3 4; do launch_service extractor TIEOUT_CONNECTION_SLOW="$url"; done
  run_slowed_job
}

# A coordinator counts an extractor for 5 s after its last heartbeat.
stop_joined_extractors() {
  stop_background "$permanent_count"
  sleep 6
}

print_section "A slowed source with a UUID key, $rows rows"
prewarm_tables by_uuid
start_service extractor TIEOUT_CONNECTION_SLOW="$url"
permanent_count=${#background[@]}
measure "One extractor" "$scratch/expected" parse_tieout_result run_slowed_job
one=$wall
reset=stop_joined_extractors measure "Three more start with the run" "$scratch/expected" parse_tieout_result run_with_joining_extractors
add_remark "With three extractors that join, the run is $(calculate "$one / $wall") times as fast as with one."
measure "Four extractors" "$scratch/expected" parse_tieout_result run_slowed_job
add_remark "Four extractors are $(calculate "$one / $wall") times as fast as one."
