package io.tieout.coordinator.console.connection;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.toList;

import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.value.LogicalType;
import io.tieout.reports.CellText;
import java.util.List;

/** The columns of a table. */
public final class TableView {
  /** One column. */
  public static final class ColumnRow {
    public final String name;
    public final String type;
    public final boolean key;

    private ColumnRow(Column column, DatasetMetadata table) {
      name = CellText.formatName(column.name);
      type = column.typeName + (column.typeName.contains("(") ? "" : formatSize(column));
      key = table.primaryKey.contains(column.name);
    }
  }

  public final List<ColumnRow> columns;

  /** Empty if the database has no estimate. */
  public final String rowCount;

  /** The fields that select it as the source of a new job. */
  public final String query;

  TableView(DatasetMetadata table, String query) {
    this.query = query;
    columns = table.columns.stream().map(column -> new ColumnRow(column, table)).collect(toList());
    rowCount = table.estimatedRows <= 0 ? "" : formatCount(table.estimatedRows, "row");
  }

  private static String formatSize(Column column) {
    if (column.kind == LogicalType.DECIMAL && column.hasDigits()) {
      return "(" + column.size + ", " + column.scale + ")";
    }
    return column.kind.isText() && column.size > 0 ? "(" + column.size + ")" : "";
  }
}
