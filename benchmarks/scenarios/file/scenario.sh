# Files of --rows rows in different random orders, beside DuckDB and psql. Tieout has a heap of 256 MB.

source "$benchmarks/harness/duckdb.sh"

run_with_small_heap() { JAVA_TOOL_OPTIONS=-Xmx256m "$tieout" "$@" --format jsonl; }
run_totals() { TIEOUT_CONNECTION_DB=$url TIEOUT_CONNECTION_EXPORTS=file://$scratch run_with_small_heap run "$here/totals.yaml"; }

parse_account_counts() { cut -d' ' -f1,2; }

# build_join LEFT RIGHT: a query for the keys that differ.
build_join() {
  local columns='account, a.status, a.amount, a.is_paid, a.due_on, a.booked_at, a.note'
  echo "select 'U', id from $1 a full join $2 b using (id) where (a.$columns) is distinct from (b.${columns//a./b.})"
}

join_in_postgres() {
  sql -c "set work_mem = '1GB'" -c "create temporary table loaded (like payments)" \
    -c "\\copy loaded from '$scratch/edited.csv' (format csv, header)" -c "analyze loaded" -c "$(build_join loaded payments)"
}

use_database "files_$rows" -v rows="$rows" -f "$here/data.sql"
for name in payments edited; do
  sql -c "copy (select * from $name order by random()) to stdout (format csv, header)" >"$scratch/$name.csv"
done
prewarm_tables payments
sql -c "select 'U', id from planted" >"$scratch/differences"
{ cat "$scratch/differences" && echo "rows $rows"; } >"$scratch/expected"

print_section "Files of $rows rows ($(du -m "$scratch/payments.csv" | cut -f1) MB as CSV) with 100 differences"
measure 'CSV against CSV' "$scratch/expected" parse_tieout_result \
  run_with_small_heap diff "$scratch/edited.csv" "$scratch/payments.csv" -k id
measure 'DuckDB: a full join' "$scratch/differences" cat \
  run_duckdb "$(build_join "'$scratch/edited.csv'" "'$scratch/payments.csv'")"
for name in payments edited; do
  run_duckdb "copy (select * replace (amount::decimal(12, 2) as amount) from '$scratch/$name.csv') to '$scratch/$name.parquet'"
done
measure 'Parquet against Parquet' "$scratch/expected" parse_tieout_result \
  run_with_small_heap diff "$scratch/edited.parquet" "$scratch/payments.parquet" -k id
measure 'DuckDB: a full join of Parquet' "$scratch/differences" cat \
  run_duckdb "$(build_join "'$scratch/edited.parquet'" "'$scratch/payments.parquet'")"
measure 'CSV against a table' "$scratch/expected" parse_tieout_result \
  run_with_small_heap diff "$scratch/edited.csv" "$url" payments -k id
measure 'psql: COPY and a full join' "$scratch/differences" cat join_in_postgres

sql -c "select distinct 'U', account from payments join planted using (id)" -c "select 'rows', count(*) from totals" >"$scratch/expected"
measure 'Sums by account' "$scratch/expected" parse_tieout_result run_totals
sql -c "select account, count(*) from payments group by account" >"$scratch/expected"
measure 'DuckDB: sums by account' "$scratch/expected" parse_account_counts \
  run_duckdb "select account, count(*), sum(amount) from '$scratch/edited.csv' group by account"
rm "$scratch"/{payments,edited}.{csv,parquet}
