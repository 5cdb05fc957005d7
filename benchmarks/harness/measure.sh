# Timing, checking and the Markdown that is printed.

describe_machine() {
  local processor memory
  processor=$(lscpu | sed -n 's/^Model name: *//p' | head -1)
  memory=$(awk '/^MemTotal/ {printf "%.0f", $2 / 1024 / 1024}' /proc/meminfo)
  echo "Hardware: $(nproc) cores ($(uname -m), ${processor:-model unknown}) and $memory GiB, shared by client and database."
  echo "Software: $("$postgres_bin/postgres" --version), $(java -version 2>&1 | head -1)."
  echo "Each line is the run with the median wall time of $run_count; every run's answer was checked."
}

# print_section TITLE
print_section() {
  printf '\n### %s\n\n' "$1"
  echo '| Case | Wall, s | Database CPU, s | Client CPU, s |'
  echo '|---|--:|--:|--:|'
}

# measure LABEL EXPECTED PARSER COMMAND...
# PARSER is a function that turns COMMAND's output into lines; in any order, they must be those of
# the file EXPECTED. Prints a row of the table and sets `wall` and `database_cpu`. If `reset` names a command, it is
# run before each run, untimed. An incorrect result runs the command `if_wrong`, by default `fail`.
measure() {
  local label=$1 expected=$2 parser=$3 run before status TIMEFORMAT='%R %U %S'
  shift 3
  : >"$scratch/runs"
  for ((run = 1; run <= run_count; run++)); do
    ${reset-}
    before=$(get_database_ticks)
    status=0
    { time "$@" >"$scratch/out" 2>"$scratch/err" || status=$?; } 2>"$scratch/time"
    ((status <= 1)) || fail "$label failed: $(tail -3 "$scratch/err")"
    echo "$(<"$scratch/time") $(($(get_database_ticks) - before))" >>"$scratch/runs"
    diff <(sort "$expected") <("$parser" <"$scratch/out" | sort) >"$scratch/wrong" ||
      ${if_wrong-fail} "$label gave a wrong answer in run $run: $(grep -h . "$scratch/wrong" "$scratch/err" | head -5 | paste -s)"
  done
  local user system ticks
  read -r wall user system ticks < <(sort -n "$scratch/runs" | sed -n "$(((run_count + 1) / 2))p")
  database_cpu=$(calculate "$ticks / $(getconf CLK_TCK)")
  echo "| $label | $(calculate "$wall") | $database_cpu | $(calculate "$user + $system") |"
}

# add_remark SENTENCE: is printed below the scenario's table.
remarks=()
add_remark() { remarks+=("- $1"); }

print_remarks() {
  ((${#remarks[@]} == 0)) || printf '%s\n' "" "${remarks[@]}"
  remarks=()
}

get_database_ticks() { echo $(($(get_postgres_ticks) + $(get_process_ticks ${mariadb_pid-}))); }

# get_process_ticks PID...: the CPU time of processes and of their children that have ended, in clock ticks.
get_process_ticks() {
  local pid
  for pid; do cat "/proc/$pid/stat"; done | awk '{sum += $14 + $15 + $16 + $17} END {print sum + 0}'
}

calculate() { awk "BEGIN {printf \"%.2f\", $1}"; }

# Tieout's summary as "DIFFERENT ONLY_IN_SOURCE ONLY_IN_TARGET".
parse_tieout_counts() {
  tail -1 | sed -E 's/.*"different":([0-9]+),"only_in_source":([0-9]+),"only_in_target":([0-9]+).*/\1 \2 \3/'
}

# Tieout's JSON Lines as "OP KEY..." for each difference, and "rows N" for the source's rows.
parse_tieout_result() {
  sed -nE -e 's/^\{"summary":\{"source_rows":([0-9]+).*/rows \1/p' \
    -e '/^\{"op"/ { s/^\{"op":"(.)","key":\{([^}]*)\}.*/\1 \2/; s/"[^"]*"://g; s/"//g; s/,/ /g; p }'
}

parse_pg_comparator_result() { sed -E 's/^(.)[A-Z]+ /\1 /'; }
