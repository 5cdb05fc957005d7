# The first and the second `scd2` load of a ledger in PostgreSQL, compared with equivalent SQL.

source "$benchmarks/ledger/cases.sh"
use_database "ledger_$rows" -v rows="$rows" -f "$here/data.sql"
prewarm_tables ledger_1 ledger_2
print_section "Loads of a ledger of $rows rows"
measure_ledger_loads "$url" sql
