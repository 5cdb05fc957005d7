package io.tieout.coordinator.console.flow;

import io.tieout.core.job.Target;
import io.tieout.core.job.Target.MetadataColumn;
import io.tieout.core.result.Preview;
import io.tieout.reports.CellText;
import io.tieout.reports.NumberFormatter;
import io.tieout.reports.RowsHtml;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One key's versions, oldest first, with the changed columns marked. */
public final class Timeline {
  static final int MAX_VERSIONS = 500;

  private static final Map<String, String> TYPES =
      Map.of("I", "inserted", "B", "before an update", "U", "updated", "D", "deleted");

  public static final class Cell {
    public final String column;
    public final String value;
    public final boolean changed;

    Cell(String column, @Nullable String value, @Nullable String previous) {
      this.column = CellText.formatName(column);
      this.value = CellText.formatAgainst(value, previous, RowsHtml.CELL_LENGTH);
      this.changed = !Objects.equals(value, previous);
    }
  }

  /** A row of a history table or of a log. */
  public static final class Version {
    public final String from;
    /** Empty for a log's row, and while it is current. */
    public final String until;

    public final String type;
    public final String typeLabel;
    public final boolean current;
    public final List<Cell> cells = new ArrayList<>();

    Version(String from, String until, String type, boolean current) {
      this.from = from;
      this.until = current ? "" : until;
      this.type = type;
      this.typeLabel = TYPES.getOrDefault(type, type);
      this.current = current;
    }
  }

  public final List<Version> versions = new ArrayList<>();
  public final boolean truncated;

  private final Map<MetadataColumn, Integer> metadataIndexes = new EnumMap<>(MetadataColumn.class);

  Timeline(Target target, Preview history) {
    truncated = history.truncated || history.rows.size() == MAX_VERSIONS;
    boolean versioned = target.writer == Target.Writer.SCD2;
    for (MetadataColumn column : MetadataColumn.values()) {
      boolean inLog = column == MetadataColumn.CHANGE_TYPE || column == MetadataColumn.CHANGE_TIME;
      String name =
          target.columnNames.stream()
              .filter(naming -> naming.column == column)
              .map(naming -> naming.name.text)
              .findFirst()
              .orElse(column.getDefaultName());
      // The job need not name the validity columns of an adopted dbt snapshot.
      for (String candidate : List.of(name, "dbt_" + name)) {
        for (int i = 0; i < history.columns.size(); i++) {
          if ((versioned || inLog) && history.columns.get(i).equalsIgnoreCase(candidate)) {
            metadataIndexes.putIfAbsent(column, i);
          }
        }
      }
    }
    int[] scales = RowsHtml.findScales(history);
    for (int i = 0; i < history.rows.size(); i++) {
      List<String> row = history.rows.get(i);
      List<String> previous = history.rows.get(Math.max(0, i - 1));
      Version version =
          new Version(
              getCell(row, versioned ? MetadataColumn.VALID_FROM : MetadataColumn.CHANGE_TIME),
              getCell(row, MetadataColumn.VALID_TO),
              getCell(row, MetadataColumn.CHANGE_TYPE),
              List.of("true", "1").contains(getCell(row, MetadataColumn.IS_CURRENT)));
      for (int column = 0; column < row.size(); column++) {
        if (!metadataIndexes.containsValue(column)) {
          version.cells.add(
              new Cell(
                  history.columns.get(column),
                  NumberFormatter.pad(row.get(column), scales[column]),
                  NumberFormatter.pad(previous.get(column), scales[column])));
        }
      }
      versions.add(version);
      if (isEndedByDeletion(version, history.rows.subList(i + 1, history.rows.size()))) {
        versions.add(new Version(version.until, "", "D", false));
      }
    }
  }

  /**
   * A history table has no row for a deletion: it closes a version, and opens none at that instant.
   */
  private boolean isEndedByDeletion(Version version, List<List<String>> laterRows) {
    if (version.until.isEmpty() || version.type.equals("D")) {
      return false;
    }
    return laterRows.isEmpty()
        ? !truncated
        : !getCell(laterRows.get(0), MetadataColumn.VALID_FROM).equals(version.until);
  }

  private String getCell(List<String> row, MetadataColumn column) {
    Integer index = metadataIndexes.get(column);
    return index == null ? "" : Objects.toString(row.get(index), "");
  }
}
