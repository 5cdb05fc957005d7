# A dedicated MariaDB, beside the PostgreSQL server.

export PATH=$PATH:/usr/sbin
command -v mariadbd >/dev/null || fail "MariaDB is missing: apt-get install mariadb-server"

mariadb_port=$((PGPORT + 1))
run_mariadb() { mariadb --no-defaults -h 127.0.0.1 -P "$mariadb_port" -u root -NB "$@"; }

# start_mariadb [OPTION...]
start_mariadb() {
  local options=(--no-defaults --datadir="${data:-$scratch}/mariadb" --user="$(id -un)")
  [[ -d ${data:-$scratch}/mariadb ]] ||
    mariadb-install-db "${options[@]}" --auth-root-authentication-method=normal >/dev/null
  start_background mariadb mariadbd "${options[@]}" --bind-address=127.0.0.1 --port="$mariadb_port" \
    --socket="$scratch/mariadb.socket" --character-set-server=utf8mb4 --innodb-buffer-pool-size=4G \
    --innodb-log-file-size=1G "$@"
  mariadb_pid=$pid
  wait_until mariadb run_mariadb -e 'select 1'
}
