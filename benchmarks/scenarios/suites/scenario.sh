# Suites: the cost of a small table, and small tables beside two of --rows rows.

# A suite's JSON Lines as "TABLE OP KEY" for each difference, and "tables N".
parse_suite_result() {
  sed -nE -e 's/^\{"summary":.*"tables":([0-9]+).*/tables \1/p' \
    -e 's/^\{"table":"([^"]*)","op":"(.)","key":\{"id":"([0-9]+)"\}.*/\1 \2 \3/p'
}

plant_difference='update table_7 set amount = 0 where id = 500'
print_section "Suites"

use_database suite_small_source -v tables=1000 -f "$here/small-tables.sql"
source_url=$url
use_database suite_small_target -v tables=1000 -f "$here/small-tables.sql" -c "$plant_difference"
printf '%s\n' "U 500" "rows 1000" >"$scratch/expected"
measure "One table of 1,000 rows" "$scratch/expected" parse_tieout_result \
  "$tieout" diff "$source_url" table_7 "$url" table_7 --format jsonl
one_table=$wall
printf '%s\n' "table_7 U 500" "tables 1000" >"$scratch/expected"
measure "1,000 such tables" "$scratch/expected" parse_suite_result "$tieout" diff "$source_url" "$url" --format jsonl
add_remark "1,000 tables take $(calculate "$wall / $one_table") times as long as one."

use_database "suite_source_$rows" -v tables=200 -v rows="$rows" -f "$here/small-tables.sql" -f "$here/large-tables.sql"
source_url=$url
prewarm_tables large_1 large_2
use_database "suite_target_$rows" -v tables=200 -v rows="$rows" -f "$here/small-tables.sql" -f "$here/large-tables.sql" \
  -c "$plant_difference" -c "delete from large_1 where id = 5000"
prewarm_tables large_1 large_2

# measure_suite LABEL GLOB EXPECTED_LINE...
measure_suite() {
  printf '%s\n' "${@:3}" >"$scratch/expected"
  echo "{name: suite, suite: {source: {connection: old}, target: {connection: new}, include: '$2'}}" >"$scratch/suite.yaml"
  measure "$1" "$scratch/expected" parse_suite_result \
    env TIEOUT_CONNECTION_OLD="$source_url" TIEOUT_CONNECTION_NEW="$url" "$tieout" run "$scratch/suite.yaml" --format jsonl
}
measure_suite "Two tables of $rows rows" 'large_*' "large_1 I 5000" "tables 2"
large_tables=$wall
measure_suite "The same and 200 small tables" '*' "large_1 I 5000" "table_7 U 500" "tables 202"
add_remark "With the small tables, the suite takes $(calculate "$wall / $large_tables") times as long."
