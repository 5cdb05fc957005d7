package io.tieout.connectors.hana;

import io.tieout.connectors.dialect.CatalogColumn;
import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.connectors.jdbc.JdbcSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

final class HanaSession extends JdbcSession {

  HanaSession(Connection connection, DatabaseEngine engine) throws SQLException {
    super(connection, engine, new HanaDialect());
  }

  @Override
  public TargetSession openTarget() {
    return new HanaTarget(this);
  }

  /** Includes hidden columns. A masked one is unreadable: different values have the same mask. */
  @Override
  protected List<CatalogColumn> listColumns(TableName table) throws SQLException {
    String isUnmasked =
        buildPrivilegeCondition(
            "privilege = 'UNMASKED' and schema_name = c.schema_name and coalesce(object_name, c.table_name) = c.table_name");
    return queryColumns(
        String.format(
            "select column_name, case when is_masked = 'TRUE' and not %s then 0 else 1 end from sys.table_columns c where %s order by position",
            isUnmasked, dialect.matchTable(table, "schema_name", "table_name")));
  }

  @Override
  public Optional<String> findTableListRestriction(@Nullable String schema) throws SQLException {
    String name = schema == null ? "current_schema" : dialect.toLiteral(schema);
    return findMissingPrivilege(
        "select 1 from sys.dummy where "
            + name
            + " = current_user or "
            + buildPrivilegeCondition(
                "(privilege = 'CATALOG READ' or (privilege = 'SELECT' and object_type = 'SCHEMA' and schema_name = "
                    + name
                    + "))"),
        "SELECT on the schema");
  }

  private static String buildPrivilegeCondition(String condition) {
    return "exists (select 1 from sys.effective_privileges where user_name = current_user and "
        + condition
        + ")";
  }

  @Override
  protected String buildRowCount(TableName table) {
    return "select record_count from sys.m_tables where "
        + dialect.matchTable(table, "schema_name", "table_name");
  }
}
