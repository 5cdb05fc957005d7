# A repair of 100,000 rows, beside applying the same repair's script with psql.

reset_copy() {
  rm -f "$scratch/reverse.sql"
  sql -c 'set client_min_messages = warning' -c 'drop table if exists copy' \
    -c 'create table copy as select * from damaged order by id' -c 'alter table copy add primary key (id)' \
    -c 'vacuum (freeze, analyze) copy' -c checkpoint
  prewarm_tables original copy
}

run_job() { TIEOUT_CONNECTION_DB=$url "$tieout" "$1" "$here/repair.yaml" "${@:2}"; }

# Ignores the command's output, and counts the differences that remain.
count_differences() { run_job run --format jsonl | parse_tieout_counts; }

# Also records the duration of the last repair's transaction, from the server's statement log: from
# its first statement to the drop of the staging table, which follows its commit.
record_transaction() {
  grep -aE '^[0-9-]+ [0-9:.]+ .*(select state from .*tieout_repair_|drop table if exists .*tieout_repair_)' "$postgres_data/log" |
    tail -2 | while read -r day time _; do date -d "$day $time" +%s.%N; done |
    awk 'NR == 1 {start = $1} END {print $1 - start}' >>"$scratch/transactions"
  count_differences
}

use_database repair -f "$here/data.sql"
reset_copy
run_job run --format sql >"$scratch/fix.sql" 2>/dev/null || (($? == 1)) || fail "the script was not written"

print_section "A repair of 100,000 rows in 1,000,000"
echo "50000 25000 25000" >"$scratch/expected"
measure '`tieout repair`: the comparison and the plan' "$scratch/expected" count_differences run_job repair
echo "0 0 0" >"$scratch/expected"
sql -c "alter database repair set log_statement = 'all'"
reset=reset_copy measure '`tieout repair --apply`' "$scratch/expected" record_transaction \
  run_job repair --apply --reverse-script "$scratch/reverse.sql"
sql -c 'alter database repair reset log_statement'
transaction=$(sort -n "$scratch/transactions" | sed -n 2p)
reset=reset_copy measure '`psql -f` of the script of `--format sql`' "$scratch/expected" count_differences \
  sql -f "$scratch/fix.sql"
add_remark "The transaction of --apply takes $(calculate "$transaction") s: $(calculate "$wall / $transaction") times as fast as psql."
