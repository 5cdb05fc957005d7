# `tieout diff` compared with pg_comparator and, if it is on the PATH, reladiff.

command -v pg_comparator >/dev/null || fail "pg_comparator is missing: apt-get install postgresql-comparator"

# It prints an updated row once for each side, and wraps lines at COLUMNS.
parse_reladiff_result() {
  tr -d , | awk '{side[$2] = side[$2] $1} END {for (id in side) print (side[id] == "-" ? "I" : side[id] == "+" ? "D" : "U"), id}'
}

# compare_with COPY LABEL
compare_with() {
  local ours peer=pgsql://$PGUSER@$PGHOST:$PGPORT/$PGDATABASE
  prewarm_tables original "$1"
  expect_planted "$1"
  diff_sales "$2: tieout diff" "$url" "$url" "$1"
  ours=$wall
  # Its fastest checksum, the key in place of a hash of it, and no counting of rows.
  measure "$2: pg_comparator" "$scratch/differences" parse_pg_comparator_result \
    pg_comparator --checksum-function=fnv --use-key --size="$rows" "$peer/original" "$peer/$1"
  add_remark "$2: pg_comparator takes $(calculate "$wall / $ours") times as long."
  if command -v reladiff >/dev/null; then
    measure "$2: reladiff" "$scratch/differences" parse_reladiff_result \
      env COLUMNS=1000 reladiff "$url" original "$url" "$1" -k id -c % -a hashdiff -j "$(nproc)"
    add_remark "$2: reladiff takes $(calculate "$wall / $ours") times as long."
  fi
}

use_sales
print_section "Two PostgreSQL tables of $rows rows"
compare_with identical "Identical"
compare_with scattered "100 differences"
compare_with one_percent "1% different"
