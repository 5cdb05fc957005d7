# Background servers, started and stopped per scenario.

background=()

# start_background NAME COMMAND...: starts it with its output in a log, and sets `pid`.
start_background() {
  "${@:2}" >"$scratch/$1.log" 2>&1 </dev/null &
  pid=$!
  background+=("$pid")
}

# wait_until NAME COMMAND...: waits until the command succeeds.
wait_until() {
  for _ in {1..600}; do "${@:2}" >/dev/null 2>&1 && return || sleep 0.2; done
  fail "$1 did not start: $(tail -3 "$scratch/$1.log")"
}

is_listening() { (: <"/dev/tcp/127.0.0.1/$1"); }

# stop_background [COUNT]: stops all but the first COUNT servers. It stops them in reverse order,
# since a server may depend on earlier ones during shutdown.
stop_background() {
  local i
  for ((i = ${#background[@]} - 1; i >= ${1-0}; i--)); do
    kill "${background[i]}" 2>/dev/null && wait "${background[i]}" || true
  done
  background=("${background[@]:0:${1-0}}")
  ((${#background[@]})) || unset mariadb_pid
}
