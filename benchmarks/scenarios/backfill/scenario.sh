# A backfill of a ledger in PostgreSQL, compared with an ordinary load of the same changes.

source "$benchmarks/ledger/backfill.sh"
use_database "ledger_$rows" -v rows="$rows" -f "$benchmarks/scenarios/ledger/data.sql"
prewarm_tables ledger_1 ledger_2
print_section "Backfill of a ledger of $rows rows"
measure_backfill "$url" sql 'vacuum (analyze) history; checkpoint;'
