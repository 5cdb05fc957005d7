package io.tieout.historywriter.table;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.job.Target;
import io.tieout.core.plan.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The columns that dbt adds to a snapshot table. */
public final class DbtColumns {
  static final String VALID_FROM = "dbt_valid_from";
  static final String VALID_TO = "dbt_valid_to";
  private static final String VERSION_ID = "dbt_scd_id";
  private static final String UPDATED_AT = "dbt_updated_at";

  private DbtColumns() {}

  /** False for a history of Tieout's own that was loaded from a dbt snapshot. */
  static boolean isSnapshotTable(TargetTable table) {
    return table.layout.writer == Target.Writer.SCD2
        && Stream.of(VALID_FROM, VALID_TO, VERSION_ID)
            .allMatch(name -> table.findColumn(name).isPresent())
        && Stream.of(Target.MetadataColumn.VALID_FROM, Target.MetadataColumn.VALID_TO)
            .anyMatch(column -> table.findMetadataColumn(column).isEmpty());
  }

  /** Returns the columns that {@link #buildValues} assigns; none unless {@code table} is dbt's. */
  public static List<Column> findColumns(TargetTable table) {
    return table
            .findMetadataColumn(Target.MetadataColumn.VALID_FROM)
            .filter(column -> column.name.equalsIgnoreCase(VALID_FROM))
            .isEmpty()
        ? List.of()
        : Stream.of(VERSION_ID, UPDATED_AT)
            .flatMap(name -> table.findColumn(name).stream())
            .collect(toList());
  }

  /** Returns the values, by column name, for the version of {@code keyHash} from {@code start}. */
  public static Map<String, String> buildValues(
      TargetTable table, String keyHash, String start, TargetSession db) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Column column : findColumns(table)) {
      values.put(
          column.name,
          column.name.equalsIgnoreCase(VERSION_ID)
              ? db.createHistoryDialect().buildMd5(keyHash, start)
              : start);
    }
    return values;
  }
}
