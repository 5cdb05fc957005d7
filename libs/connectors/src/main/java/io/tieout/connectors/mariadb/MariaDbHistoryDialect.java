package io.tieout.connectors.mariadb;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.HistoryDialect;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.plan.Column;
import java.sql.SQLException;
import java.util.List;

final class MariaDbHistoryDialect extends HistoryDialect {
  MariaDbHistoryDialect(TargetSession db) {
    super(db, "md5(concat(%s, '|', %s))");
  }

  /** A copy of a NOT NULL column accepts NULL, but has no default. */
  @Override
  public void setNullDefaults(TableName table, List<Column> columns) throws SQLException {
    if (!columns.isEmpty()) {
      db.run(
          columns.stream()
              .map(column -> "alter column " + db.quote(column.name) + " set default null")
              .collect(joining(", ", "alter table " + db.quoteTable(table) + " ", "")));
    }
  }
}
