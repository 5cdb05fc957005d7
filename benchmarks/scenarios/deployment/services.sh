# RabbitMQ and the four packaged services on loopback, each with 256 MB of heap.

rabbitmq=/usr/lib/rabbitmq/bin/rabbitmq-server
[[ -x $rabbitmq ]] || fail "RabbitMQ is missing: apt-get install rabbitmq-server"
"$tieout" --version >/dev/null # builds the services

broker_port=$((PGPORT + 3))
next_port=$((PGPORT + 10))
service_ports=()
export TIEOUT_BROKER_URL=amqp://guest:guest@127.0.0.1:$broker_port
TIEOUT_TOKEN=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
export TIEOUT_TOKEN

start_broker() {
  local directory=$scratch/rabbitmq
  mkdir -p "$directory"
  start_background epmd epmd -address 127.0.0.1 -port $((PGPORT + 4))
  start_background rabbitmq env HOME="$directory" ERL_EPMD_PORT=$((PGPORT + 4)) RABBITMQ_NODENAME=benchmark@localhost \
    RABBITMQ_NODE_IP_ADDRESS=127.0.0.1 RABBITMQ_NODE_PORT="$broker_port" RABBITMQ_DIST_PORT=$((PGPORT + 5)) \
    RABBITMQ_LOGS=- RABBITMQ_LOG_BASE="$directory" RABBITMQ_MNESIA_BASE="$directory" \
    RABBITMQ_CONFIG_FILE="$directory/rabbitmq.conf" RABBITMQ_ENABLED_PLUGINS_FILE="$directory/plugins" \
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='-kernel inet_dist_use_interface {127,0,0,1}' "$rabbitmq"
  wait_until rabbitmq is_listening "$broker_port"
}

# launch_service NAME VARIABLE=VALUE...: starts it without waiting, and sets `port`.
launch_service() {
  port=$((next_port++))
  start_background "$1-$port" env QUARKUS_HTTP_HOST=127.0.0.1 QUARKUS_HTTP_PORT="$port" "${@:2}" \
    java -Xmx256m -XX:+UseSerialGC -jar "$root/$1/target/quarkus-app/quarkus-run.jar"
}

# start_service NAME VARIABLE=VALUE...
start_service() {
  local port
  launch_service "$@"
  wait_until "$1-$port" curl -fs "http://127.0.0.1:$port/q/health/ready"
  service_ports+=("$port")
}

get_bytes_sent() {
  local port
  for port in "${service_ports[@]}"; do curl -fs "http://127.0.0.1:$port/q/metrics"; done |
    awk '/^tieout_messages_sent_bytes_total/ {sum += $2} END {printf "%.0f", sum}'
}

call_api() { curl -fs -H "Authorization: Bearer $TIEOUT_TOKEN" "$server/api/$1"; }

start_broker
sql -d postgres -c 'set client_min_messages = warning' -c 'drop database if exists state' -c 'create database state'
server=http://127.0.0.1:$next_port
start_service coordinator TIEOUT_STATE_URL="postgresql://$PGUSER@$PGHOST:$PGPORT/state"
start_service comparator
start_service history-writer TIEOUT_CONNECTION_PG="$url"
start_service extractor TIEOUT_CONNECTION_PG="$url" ${mariadb_pid:+TIEOUT_CONNECTION_MARIA="$mariadb_url"}
