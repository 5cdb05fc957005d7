# The same incremental runs on narrow tables of two sizes.

source "$benchmarks/incremental/cases.sh"

# measure_size ROW_COUNT: appends each case's wall time to `walls`.
measure_size() {
  use_database "narrow_$1" -v rows="$1" -f "$here/data.sql"
  start_mariadb
  run_mariadb -e "create database if not exists $PGDATABASE; use $PGDATABASE; set unique_checks = 0, foreign_key_checks = 0;
    create table if not exists original (id int primary key, quantity smallint) select seq id, seq % 50 + 1 quantity from seq_1_to_$1"
  use_changing_tables "$1"
  write_jobs mirror load pg 'table: mirror, writer: upsert'
  run_job mirror-full >/dev/null
  start_logs
  measure_incremental "$1 rows: \`upsert\` load" mirror expected-load parse_load
  walls+=("$wall")
  measure_incremental "$1 rows: PostgreSQL against MariaDB" across expected parse_comparison
  walls+=("$wall")
  measure_incremental "$1 rows: PostgreSQL pair" pair expected parse_comparison
  walls+=("$wall")
  stop_background
  stop_logs
}

print_section "Incremental runs on growing tables, with 1,000 rows changed"
walls=()
measure_size "$rows"
measure_size $((5 * rows))
add_remark "Five times the rows take $(calculate "${walls[3]} / ${walls[0]}"), $(calculate "${walls[4]} / ${walls[1]}") and $(calculate "${walls[5]} / ${walls[2]}") times as long."
