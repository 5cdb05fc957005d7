package io.tieout.connectors.oracle;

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

final class OracleSession extends JdbcSession {
  /** The driver takes these from the JVM's locale and zone. */
  static final String SETTINGS =
      "alter session set time_zone = '+00:00' nls_sort = binary nls_comp = binary nls_calendar = gregorian"
          + " nls_numeric_characters = '.,' nls_date_format = 'YYYY-MM-DD HH24:MI:SS'"
          + " nls_timestamp_format = 'YYYY-MM-DD HH24:MI:SS.FF'"
          + " nls_timestamp_tz_format = 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM'";

  OracleSession(Connection connection, DatabaseEngine engine) throws SQLException {
    super(
        connection,
        engine,
        new OracleDialect(),
        SETTINGS,
        "alter session set ddl_lock_timeout = " + LOCK_TIMEOUT_SECONDS);
  }

  @Override
  public TargetSession openTarget() {
    return new OracleTarget(this);
  }

  /** An invisible column has no {@code column_id}. */
  @Override
  protected List<CatalogColumn> listColumns(TableName table) throws SQLException {
    return queryColumns(
        "select column_name, 1 from all_tab_cols where user_generated = 'YES' and "
            + dialect.matchTable(table, "owner", "table_name")
            + " order by column_id nulls last, internal_column_id");
  }

  @Override
  public boolean hasRowSecurityPolicy(TableName table) throws SQLException {
    return returnsRows(
        "select 1 from all_policies where sel = 'YES' and enable = 'YES' and "
            + dialect.matchTable(table, "object_owner", "object_name")
            + " and not exists (select 1 from session_privs where privilege = 'EXEMPT ACCESS POLICY')");
  }

  @Override
  public Optional<String> findTableListRestriction(@Nullable String schema) throws SQLException {
    String name =
        schema == null ? "sys_context('USERENV', 'CURRENT_SCHEMA')" : dialect.toLiteral(schema);
    return findMissingPrivilege(
        "select 1 from dual where "
            + name
            + " = user"
            + " or exists (select 1 from session_privs where privilege in ('SELECT ANY TABLE', 'READ ANY TABLE'))",
        "READ ANY TABLE, or connect as the schema's owner");
  }

  /** A reversed, unusable or invisible index would leave each range to scan the whole table. */
  @Override
  protected List<String> readLeadingColumns(TableName table) throws SQLException {
    return queryStrings(
        "select column_name from all_ind_columns where column_position = 1 and "
            + dialect.matchTable(table, "table_owner", "table_name")
            + " and (index_owner, index_name) in (select owner, index_name from all_indexes"
            + " where index_type in ('NORMAL', 'IOT - TOP', 'BITMAP') and status <> 'UNUSABLE' and visibility = 'VISIBLE')");
  }

  @Override
  protected String buildRowCount(TableName table) {
    return "select num_rows from all_tables where "
        + dialect.matchTable(table, "owner", "table_name");
  }
}
