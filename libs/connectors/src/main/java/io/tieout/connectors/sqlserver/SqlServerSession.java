package io.tieout.connectors.sqlserver;

import io.tieout.connectors.dialect.CatalogColumn;
import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.ExportedSnapshot;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.connectors.jdbc.JdbcSession;
import io.tieout.core.error.UserErrorException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

final class SqlServerSession extends JdbcSession {
  private final boolean hasSnapshots;

  SqlServerSession(Connection connection, DatabaseEngine engine) throws SQLException {
    super(
        connection,
        engine,
        new SqlServerDialect(),
        "set quoted_identifier on; set nocount off; set dateformat ymd; set lock_timeout "
            + LOCK_TIMEOUT_SECONDS * 1000);
    hasSnapshots =
        returnsRows(
            "select 1 from sys.databases where name = db_name() and snapshot_isolation_state = 1");
    connection.rollback();
  }

  /**
   * There are no read-only transactions. But a job's SQL stands only inside parentheses, where no
   * statement can start; a function cannot write; and the transaction is rolled back.
   */
  @Override
  public void begin(boolean isParallel) throws SQLException {
    execute("set transaction isolation level " + (hasSnapshots ? "snapshot" : "read committed"));
  }

  /** Under locking read committed, even one statement can miss a row that moves while it runs. */
  @Override
  public Optional<ExportedSnapshot> beginWithSnapshot() throws SQLException {
    if (!hasSnapshots
        && !returnsRows(
            "select 1 from sys.databases where name = db_name() and is_read_committed_snapshot_on = 1")) {
      throw new UserErrorException(
          "Cannot load from this SQL Server database: without row versioning a read can miss rows, which would be loaded as deleted. Run: alter database current set allow_snapshot_isolation on;");
    }
    return super.beginWithSnapshot();
  }

  @Override
  public TargetSession openTarget() {
    return new SqlServerTarget(this);
  }

  /**
   * Includes hidden period columns, but not a graph table's internal ones. A masked column is
   * unreadable, since different values have the same mask.
   */
  @Override
  protected List<CatalogColumn> listColumns(TableName table) throws SQLException {
    return queryColumns(
        String.format(
            "select name, case when has_perms_by_name(%1$s, 'OBJECT', 'SELECT', name, 'COLUMN') = 0 then 0"
                + " when is_masked = 0 or has_perms_by_name(quotename(db_name()), 'DATABASE', 'UNMASK') = 1"
                + " or has_perms_by_name(%1$s, 'OBJECT', 'UNMASK', name, 'COLUMN') = 1 then 1 else 0 end"
                + " from sys.columns where (is_hidden = 0 or generated_always_type <> 0) and object_id = object_id(%1$s) order by column_id",
            dialect.toLiteral(dialect.quoteTable(table))));
  }

  /** The catalog shows a policy only to a user with VIEW DEFINITION on it. */
  @Override
  public boolean hasRowSecurityPolicy(TableName table) throws SQLException {
    return returnsRows(
        "select 1 from sys.security_predicates p join sys.security_policies s on s.object_id = p.object_id"
            + " where s.is_enabled = 1 and p.predicate_type = 0 and p.target_object_id = "
            + toObjectId(table));
  }

  @Override
  public Optional<String> findTableListRestriction(@Nullable String schema) throws SQLException {
    String name = schema == null ? "schema_name()" : dialect.toLiteral(schema);
    return findMissingPrivilege(
        "select 1 where has_perms_by_name(quotename(" + name + "), 'SCHEMA', 'SELECT') = 1",
        "SELECT on the schema");
  }

  /** A hash, filtered or disabled index would leave each range to scan the whole table. */
  @Override
  protected List<String> readLeadingColumns(TableName table) throws SQLException {
    return queryStrings(
        "select col_name(c.object_id, c.column_id) from sys.index_columns c"
            + " join sys.indexes i on i.object_id = c.object_id and i.index_id = c.index_id"
            + " where i.type in (1, 2) and i.has_filter = 0 and i.is_disabled = 0 and c.key_ordinal = 1 and c.object_id = "
            + toObjectId(table));
  }

  @Override
  protected String buildRowCount(TableName table) {
    return "select sum([rows]) from sys.partitions where index_id < 2 and object_id = "
        + toObjectId(table);
  }

  /** The number of rows that the statement itself matched. */
  long executeUpdate(String sql) throws SQLException {
    try (Statement statement = createStatement()) {
      return statement.executeLargeUpdate(sql);
    }
  }

  String toObjectId(TableName table) {
    return "object_id(" + dialect.toLiteral(dialect.quoteTable(table)) + ")";
  }
}
