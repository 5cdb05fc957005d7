package io.tieout.historywriter.table;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The columns of a query whose rows are streamed. */
public final class SelectList {
  private final List<String> expressions = new ArrayList<>();
  private final List<LogicalType> kinds = new ArrayList<>();
  private final TargetSession db;

  public SelectList(TargetSession db) {
    this.db = db;
  }

  /** Adds {@code column} of the table {@code alias}, and returns the index of its cell. */
  public int addColumn(String alias, Column column) {
    return add(
        db.getDialect().encodeForTransfer(alias + "." + db.quote(column.name), column),
        column.kind);
  }

  /** Returns the index of the first column's cell. */
  public int addColumns(String alias, List<Column> columns) {
    int firstCell = kinds.size();
    columns.forEach(column -> addColumn(alias, column));
    return firstCell;
  }

  public int addExpression(String sql, LogicalType kind) {
    return add(db.getDialect().toSelected(sql, Column.ofDeclared("", kind, 0)), kind);
  }

  /** Adds 1 if {@code condition} holds, else 0. */
  public int addFlag(String condition) {
    return addExpression("case when " + condition + " then 1 else 0 end", LogicalType.INTEGER);
  }

  /** {@code from} is the rest of the query after the word FROM. */
  public void streamRows(String from, Consumer<Row> rows) throws SQLException {
    db.session.streamRows(
        "select " + String.join(", ", expressions) + " from " + from, kinds, rows);
  }

  private int add(String sql, LogicalType kind) {
    expressions.add(sql);
    kinds.add(kind);
    return kinds.size() - 1;
  }
}
