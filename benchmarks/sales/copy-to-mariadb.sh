# Copies a table of sales from the current PostgreSQL database to the MariaDB database of the same name.

# copy_to_mariadb TABLE
copy_to_mariadb() {
  [[ -z $(run_mariadb "$PGDATABASE" -e "show tables like '$1'") ]] || return 0
  log_message "copying $1 to MariaDB"
  run_mariadb "$PGDATABASE" <"$benchmarks/sales/mariadb.sql"
  sql -c "copy (select id, customer_id, status, amount, discount, quantity, is_paid::int, ordered_on, shipped_at, note
          from $1 order by id) to stdout" |
    run_mariadb --local-infile "$PGDATABASE" -e "set unique_checks = 0, foreign_key_checks = 0;
      load data local infile '/dev/stdin' into table loading; rename table loading to $1; analyze table $1" >/dev/null
}
