# Debian's PostgreSQL on loopback, with the data in memory.

postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
[[ -x $postgres_bin/initdb ]] || fail "PostgreSQL is missing: apt-get install postgresql"
postmaster=

# PostgreSQL refuses to run as root.
run_as_server_user() {
  if ((EUID == 0)); then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

# start_postgres DIRECTORY [OPTIONS]
start_postgres() {
  postgres_data=$1
  unset "${!PG@}" # PGSERVICE or PGHOSTADDR would send psql to another server
  # The ports starting here are below the ephemeral port range.
  export PGHOST=127.0.0.1 PGPORT=${TIEOUT_BENCHMARK_PORT:-24329} PGUSER=postgres
  if [[ ! -f $postgres_data/PG_VERSION ]]; then
    mkdir -p "$postgres_data"
    ((EUID != 0)) || chown postgres "$postgres_data"
    run_as_server_user "$postgres_bin/initdb" -D "$postgres_data" -U postgres -A trust -E UTF8 \
      --locale=C.UTF-8 --no-sync >/dev/null
  fi
  local third_of_memory
  third_of_memory=$(awk '/^MemTotal/ {print int($2 / 3 / 1024)}' /proc/meminfo)
  run_as_server_user "$postgres_bin/pg_ctl" start --silent -D "$postgres_data" -l "$postgres_data/log" \
    -o "-h $PGHOST -p $PGPORT -k '' -c shared_buffers=${third_of_memory}MB -c work_mem=64MB \
        -c temp_buffers=1GB -c maintenance_work_mem=1GB -c random_page_cost=1.1 \
        -c wal_level=minimal -c max_wal_senders=0 -c max_wal_size=4GB -c autovacuum=off ${2-}" ||
    fail "PostgreSQL did not start: $(tail -3 "$postgres_data/log")"
  postmaster=$(head -1 "$postgres_data/postmaster.pid")
  sleep 1
  idle_children=$(pgrep -cP "$postmaster")
}

stop_postgres() {
  [[ -z $postmaster ]] || run_as_server_user "$postgres_bin/pg_ctl" stop --silent -m fast -D "$postgres_data"
}

# sql PSQL_ARGUMENT...
sql() { "$postgres_bin/psql" -XqAt -F ' ' -v ON_ERROR_STOP=1 "$@"; }

# use_database NAME PSQL_ARGUMENT...: creates it if missing, and sets PGDATABASE and url.
# It is renamed only when fully loaded, so an interrupted load is never reused.
use_database() {
  local name=$1
  shift
  if [[ -z $(sql -d postgres -c "select 1 from pg_database where datname = '$name'") ]]; then
    log_message "loading $name"
    sql -d postgres -c 'set client_min_messages = warning' \
      -c 'drop database if exists loading' -c 'create database loading'
    sql -d loading -c 'create extension pg_prewarm' "$@" -c 'vacuum (freeze, analyze)' -c checkpoint
    sql -d postgres -c "alter database loading rename to $name"
  fi
  export PGDATABASE=$name
  url=postgresql://$PGUSER@$PGHOST:$PGPORT/$name
}

# prewarm_tables TABLE...: reads the tables and their indexes into shared buffers.
prewarm_tables() {
  local table
  for table; do
    sql -c "select pg_prewarm('$table')" \
      -c "select pg_prewarm(indexrelid) from pg_index where indrelid = '$table'::regclass" >/dev/null
  done
}

# The server's CPU time so far, in clock ticks. A backend's time passes to the postmaster when it
# ends, so this first waits up to 1 s for the last client's backends to exit.
get_postgres_ticks() {
  for _ in {1..20}; do (($(pgrep -cP "$postmaster") > idle_children)) && sleep 0.05; done
  get_process_ticks "$postmaster" $(pgrep -P "$postmaster")
}
