# A backfill of a ledger in MariaDB, compared with an ordinary load of the same changes.

source "$benchmarks/harness/mariadb.sh"
source "$benchmarks/ledger/backfill.sh"

run_in_ledger() { run_mariadb "ledger_$rows"; }

start_mariadb
run_mariadb -e "drop database if exists ledger_$rows; create database ledger_$rows"
sed "s/row_numbers/seq_1_to_$rows/" "$benchmarks/scenarios/ledger-mariadb/data.sql" | run_in_ledger >/dev/null
print_section "Backfill of a ledger of $rows rows in MariaDB"
measure_backfill "mariadb://root@127.0.0.1:$mariadb_port/ledger_$rows" run_in_ledger 'analyze table history'
