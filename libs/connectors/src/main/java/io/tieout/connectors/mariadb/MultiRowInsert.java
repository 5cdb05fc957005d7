package io.tieout.connectors.mariadb;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Buffers rows as literals, and sends them in a few INSERT statements. */
final class MultiRowInsert implements TargetSession.BulkLoad {
  /** Keeps a statement of many narrow rows below the default {@code max_allowed_packet}. */
  private static final int MAX_STATEMENT_LENGTH = 2 << 20;

  private final String prefix;
  private final int columnCount;
  private final TargetSession db;
  private final List<StringBuilder> statements = new ArrayList<>();
  private StringBuilder statement = new StringBuilder();
  private int column;

  /** {@code into} is the table with its list of columns. */
  MultiRowInsert(String into, int columnCount, TargetSession db) {
    this.prefix = "insert into " + into + " values (";
    this.columnCount = columnCount;
    this.db = db;
  }

  @Override
  public void add(Value value) {
    if (column > 0) {
      statement.append(',');
    } else if (statements.isEmpty() || statement.length() > MAX_STATEMENT_LENGTH) {
      statement = new StringBuilder(prefix);
      statements.add(statement);
    } else {
      statement.append("),(");
    }
    statement.append(formatValue(value));
    column = (column + 1) % columnCount;
  }

  @Override
  public void finish() throws SQLException {
    for (StringBuilder unterminated : statements) {
      db.run(unterminated.append(')').toString());
    }
  }

  private String formatValue(Value value) {
    if (value instanceof Value.BinaryValue) {
      return db.getDialect().toBinaryLiteral(((Value.BinaryValue) value).bytes);
    }
    if (value instanceof Value.DecimalValue) {
      return ((Value.DecimalValue) value).number.toPlainString();
    }
    return db.toLiteral(
        value instanceof Value.TimestampValue
            ? TargetSession.formatTimestamp(((Value.TimestampValue) value).utc)
            : value instanceof Value.FloatValue
                ? Double.toString(((Value.FloatValue) value).number)
                : value.render(LogicalType.OTHER));
  }
}
