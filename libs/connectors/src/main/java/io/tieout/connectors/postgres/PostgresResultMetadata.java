package io.tieout.connectors.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.jdbc.PgResultSet;
import org.postgresql.jdbc.PgResultSetMetaData;

/**
 * A result's column names and types. The driver's own metadata runs a catalog query for each result
 * only to call an {@code int4} a {@code serial}, which takes longer than hashing a small table.
 */
final class PostgresResultMetadata extends PgResultSetMetaData {
  private final ResultSetMetaData original;

  PostgresResultMetadata(Connection connection, ResultSet result) throws SQLException {
    super(connection.unwrap(BaseConnection.class), readFields(result.unwrap(PgResultSet.class)));
    original = result.getMetaData();
  }

  private static Field[] readFields(PgResultSet result) throws SQLException {
    ResultSetMetaData metadata = result.getMetaData();
    Field[] fields = new Field[metadata.getColumnCount()];
    for (int index = 1; index <= fields.length; index++) {
      fields[index - 1] = new Field(metadata.getColumnLabel(index), result.getColumnOID(index));
    }
    return fields;
  }

  @Override
  public boolean isAutoIncrement(int column) {
    return false;
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return original.getPrecision(column);
  }

  @Override
  public int getScale(int column) throws SQLException {
    return original.getScale(column);
  }
}
