# Table layouts other than the one used for tuning, with 100 differences.

parse_jsonl_counts() { parse_tieout_counts; }
parse_table_counts() { tail -1 | tr -dc '0-9\n'; }

# time_shape LABEL SOURCE TARGET STORED COUNTS OPTION...: STORED is the table whose size counts.
time_shape() {
  local per_byte
  echo "$5" >"$scratch/expected"
  measure "$1" "$scratch/expected" "parse_${format-jsonl}_counts" "$tieout" diff "$url" "$2" "$url" "$3" --format "${format-jsonl}" "${@:6}"
  per_byte=$(calculate "$wall * 1e9 / $(sql -c "select pg_table_size('$4')")")
  : "${reference:=$per_byte}"
  : "${reference_wall:=$wall}"
  add_remark "$1: $(calculate "$wall / $reference_wall") times the integer key's time, and $(calculate "$per_byte / $reference") times its time per byte."
}

# time_table_pair LABEL NAME OPTION...
time_table_pair() {
  prewarm_tables "a_$2" "b_$2"
  time_shape "$1" "a_$2" "b_$2" "a_$2" "80 10 10" "${@:3}"
}

use_database "every_shape_$rows" -v rows="$rows" -f "$here/data.sql"
print_section "Other shapes of a PostgreSQL table of $rows rows"
reference=
reference_wall=
time_table_pair "Integer key" integer
time_table_pair "UUID key" uuid
prewarm_tables b_uuid_reordered
time_shape "UUID key, the copy in another row order" a_uuid b_uuid_reordered a_uuid "80 10 10"
time_table_pair "Text key" text
time_table_pair "Key of text and two integers" composite
time_table_pair "Sparse key" sparse
time_table_pair "Skewed key" skewed
time_table_pair "No index" unindexed -k id
time_shape "No key" a_unindexed b_unindexed a_unindexed "0 90 90"
time_table_pair "200 columns, a tenth of the rows" wide
time_table_pair "1,280 characters of text, a tenth of the rows" long_text
time_shape "A view" a_view b_view a_integer "80 10 10" -k id
prewarm_tables b_all_different
format=table time_shape "Every row different, the first listed" a_integer b_all_different a_integer "$rows"
time_shape "Every row different, all as JSON Lines" a_integer b_all_different a_integer "$rows 0 0"
