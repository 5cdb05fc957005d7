# Starts a MariaDB that holds `original` and `scattered`, and sets `mariadb_url`.

source "$benchmarks/harness/mariadb.sh"
source "$benchmarks/sales/copy-to-mariadb.sh"

use_sales
start_mariadb
run_mariadb -e "create database if not exists $PGDATABASE"
for table in original scattered; do
  copy_to_mariadb $table
  run_mariadb "$PGDATABASE" -e "select sum(quantity) from $table" >/dev/null # into the buffer pool
done
mariadb_url=mariadb://root@127.0.0.1:$mariadb_port/$PGDATABASE
