# The first and the second `scd2` load of a ledger in MariaDB, compared with equivalent SQL.

source "$benchmarks/harness/mariadb.sh"
source "$benchmarks/ledger/cases.sh"

run_in_ledger() { run_mariadb "ledger_$rows"; }

start_mariadb
run_mariadb -e "drop database if exists ledger_$rows; create database ledger_$rows"
sed "s/row_numbers/seq_1_to_$rows/" "$here/data.sql" | run_in_ledger >/dev/null
print_section "Loads of a ledger of $rows rows in MariaDB"
measure_ledger_loads "mariadb://root@127.0.0.1:$mariadb_port/ledger_$rows" run_in_ledger
