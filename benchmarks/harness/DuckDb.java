import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;

/** Runs each argument as a statement in DuckDB, and prints the rows with spaces between cells. */
final class DuckDb {
  private DuckDb() {}

  public static void main(String[] statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        if (statement.execute(sql)) {
          printRows(statement.getResultSet());
        }
      }
    }
  }

  private static void printRows(ResultSet rows) throws SQLException {
    while (rows.next()) {
      StringJoiner line = new StringJoiner(" ");
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        line.add(rows.getString(column));
      }
      System.out.println(line);
    }
  }
}
