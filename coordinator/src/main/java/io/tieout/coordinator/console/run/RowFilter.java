package io.tieout.coordinator.console.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.persistence.DifferenceFilter;
import io.tieout.core.result.ResultHeader;
import io.tieout.reports.CellText;
import io.tieout.reports.LabeledValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A difference filter, parsed from the page's query string. */
public final class RowFilter {
  private static final String VALUE_PREFIX = "in.";
  private static final String NULL_PREFIX = "null.";

  /** The table of a suite; empty for another job. */
  public final String table;

  public final String flag;
  public final String column;
  public final String key;

  public final boolean onlyNew;
  /** The fields that choose a drill-down's group. */
  public final List<LabeledValue> groupFields = new ArrayList<>();
  /** A description of that group; empty if there is none. */
  public final String group;

  /** The 1-based position of the first row of the page among those that match. */
  final long from;

  final DifferenceFilter differenceFilter;

  RowFilter(FormFields query, ResultHeader header) {
    table = Objects.toString(header.table, "");
    flag = query.getText("flag");
    column = query.getText("column");
    key = query.getText("key");
    onlyNew = query.has("new");
    from = Math.max(1, query.getNumber("from"));
    Map<String, @Nullable String> keys = new LinkedHashMap<>(query.getByPrefix(VALUE_PREFIX));
    query.getByPrefix(NULL_PREFIX).keySet().forEach(name -> keys.put(name, null));
    DifferenceFilter narrowed = new DifferenceFilter(header, flag, column, key, onlyNew);
    StringJoiner conditions = new StringJoiner(", ");
    for (String name : keys.keySet()) {
      String value = keys.get(name);
      narrowed = narrowed.withKey(name, value);
      groupFields.add(toGroupField(name, value));
      conditions.add(
          CellText.formatName(name) + " = " + CellText.formatValue(value, CellText.SHORT_LENGTH));
    }
    differenceFilter = narrowed;
    group = conditions.toString();
  }

  static String buildGroupQuery(List<String> names, List<String> values) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> toGroupField(names.get(i), values.get(i)))
        .map(field -> FormFields.encodeField(field.label, field.value))
        .collect(joining("&"));
  }

  /**
   * The query string, with its question mark, that selects only the table; empty if there is none.
   */
  public String getTableQuery() {
    return table.isEmpty() ? "" : "?" + FormFields.encodeField("table", table);
  }

  public boolean isSet() {
    return !differenceFilter.isAll();
  }

  /** The fields that define this filter, without a position. */
  public List<LabeledValue> getFields() {
    return Stream.concat(
            Stream.of(
                    new LabeledValue("table", table),
                    new LabeledValue("flag", flag),
                    new LabeledValue("column", column),
                    new LabeledValue("key", key),
                    new LabeledValue("new", onlyNew ? "on" : ""))
                .filter(field -> !field.value.isEmpty()),
            groupFields.stream())
        .collect(toList());
  }

  /** Returns this filter's query string, starting at the position {@code first}. */
  String toQuery(long first) {
    return Stream.concat(
            getFields().stream(), Stream.of(new LabeledValue("from", String.valueOf(first))))
        .map(field -> FormFields.encodeField(field.label, field.value))
        .collect(joining("&"));
  }

  private static LabeledValue toGroupField(String name, @Nullable String value) {
    return value == null
        ? new LabeledValue(NULL_PREFIX + name, "")
        : new LabeledValue(VALUE_PREFIX + name, value);
  }
}
