package io.tieout.core.result;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonCreator;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.value.LogicalType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The names of a comparison's columns, as the source has them. */
public final class ResultHeader {
  /** The header of a run that ended before its comparison started. */
  public static final ResultHeader NONE = new ResultHeader(List.of(), List.of(), List.of());

  public final List<String> keys;
  /** Every other column, compared or only displayed. */
  public final List<String> columns;
  /** Those of the keys and columns that hold numbers, which reports align right. */
  public final List<String> numeric;

  /** Null unless the run is a comparison whose target is one plain table. */
  public final @Nullable RepairScriptSpec repair;

  /** The number of leading {@link #columns} that are compared. Release 0.1 stored no such count. */
  public final int comparedColumnCount;

  /** The table's name in its suite; null outside a suite. */
  public final @Nullable String table;

  /** The declared scale of each decimal key and column; the larger one if the sides differ. */
  public final Map<String, Integer> scales;

  public ResultHeader(List<String> keys, List<String> columns, List<String> numeric) {
    this(keys, columns, numeric, null);
  }

  @JsonCreator
  public ResultHeader(
      List<String> keys,
      List<String> columns,
      List<String> numeric,
      @Nullable RepairScriptSpec repair) {
    this(keys, columns, numeric, repair, columns.size(), Map.of(), null);
  }

  ResultHeader(
      List<String> keys,
      List<String> columns,
      List<String> numeric,
      @Nullable RepairScriptSpec repair,
      int comparedColumnCount,
      Map<String, Integer> scales,
      @Nullable String table) {
    this.scales = Collections.unmodifiableMap(new TreeMap<>(scales));
    this.comparedColumnCount = comparedColumnCount;
    this.table = table;
    this.keys = List.copyOf(keys);
    this.columns = List.copyOf(columns);
    this.numeric = List.copyOf(numeric);
    this.repair = repair;
  }

  public static ResultHeader of(ColumnMapping mapping, @Nullable RepairScriptSpec repair) {
    return new ResultHeader(
        getSourceNames(mapping.getKeyPairs().stream()),
        getSourceNames(mapping.pairs.stream().skip(mapping.keyCount)),
        getSourceNames(mapping.pairs.stream().filter(pair -> pair.source.kind.isNumber())),
        repair,
        mapping.significantCount - mapping.keyCount,
        getScales(mapping),
        null);
  }

  public ResultHeader withTable(String newTable) {
    return new ResultHeader(keys, columns, numeric, repair, comparedColumnCount, scales, newTable);
  }

  public ResultHeader withRepair(@Nullable RepairScriptSpec newRepair) {
    return new ResultHeader(keys, columns, numeric, newRepair, comparedColumnCount, scales, table);
  }

  private static List<String> getSourceNames(Stream<ColumnPair> pairs) {
    return pairs.map(pair -> pair.source.name).collect(toList());
  }

  private static Map<String, Integer> getScales(ColumnMapping mapping) {
    Map<String, Integer> scales = new HashMap<>();
    for (ColumnPair pair : mapping.pairs) {
      for (Column column : List.of(pair.source, pair.target)) {
        if (column.kind == LogicalType.DECIMAL && column.scale != null && column.scale > 0) {
          scales.merge(pair.source.name, column.scale, Math::max);
        }
      }
    }
    return scales;
  }
}
