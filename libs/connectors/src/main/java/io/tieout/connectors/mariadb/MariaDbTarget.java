package io.tieout.connectors.mariadb;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.DdlRunner;
import io.tieout.connectors.dialect.HistoryDialect;
import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetDdl;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.plan.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes to MariaDB. Rows are staged by multi-row INSERT, since LOAD DATA LOCAL turns errors into
 * warnings. Every value is read back: the driver reports ENUM as CHAR, and FLOAT(7,2) as FLOAT.
 */
final class MariaDbTarget extends TargetSession {
  private static final int LOCK_WAIT_SECONDS = 4 * 3600;

  MariaDbTarget(DatabaseSession session) {
    super(session);
  }

  @Override
  public TargetDdl getDdl() {
    return new MariaDbDdl(this);
  }

  @Override
  public void begin() throws SQLException {
    run("set session transaction read write");
    run(
        "set sql_mode = concat(@@sql_mode, ',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'), autocommit = 0");
  }

  @Override
  public void commit() throws SQLException {
    run("commit");
    run("do release_all_locks()");
  }

  @Override
  public void lockTarget(long name, TableName table) throws SQLException {
    if (queryLong("select get_lock('tieout " + name + "', " + LOCK_WAIT_SECONDS + ")") != 1) {
      throw new SQLException(
          "timed out after " + LOCK_WAIT_SECONDS + " s waiting for another run's lock");
    }
    // On MySQL 8 a read of information_schema has fixed the REPEATABLE READ snapshot by now.
    // A named lock outlasts the commit, and the next read takes a new snapshot.
    run("commit");
  }

  @Override
  public TableName resolveNewName(QualifiedName name) throws SQLException {
    QualifiedName.Part schema = name.getQualifier();
    String database =
        schema != null
            ? schema.text
            : session.queryStrings("select coalesce(database(), '')").get(0);
    boolean foldsCase = queryLong("select @@lower_case_table_names") == 1;
    String table = name.getLastPart().text;
    return new TableName(database, foldsCase ? table.toLowerCase(Locale.ROOT) : table);
  }

  @Override
  public HistoryDialect createHistoryDialect() {
    return new MariaDbHistoryDialect(this);
  }

  @Override
  public DdlRunner createDdlRunner() {
    return new MariaDbDdlRunner(this);
  }

  @Override
  public BulkLoad openBulkLoad(TableName table, List<Column> columns) {
    return new MultiRowInsert(quoteWithColumns(table, columns), columns.size(), this);
  }

  /** At the session's isolation level, a locking scan also blocks inserts. */
  @Override
  public void lockStaging(TableName table) throws SQLException {
    queryLong("select count(*) from " + quoteTable(table) + " for update");
  }

  @Override
  public boolean needsJoinIndexes() {
    return true;
  }

  @Override
  public String buildUpdate(
      String table, String alias, Map<String, String> values, String other, String condition) {
    return String.format(
        "update %s %s, %s set %s where %s",
        table, alias, other, buildAssignments(alias + ".", values), condition);
  }

  @Override
  public String buildDelete(String table, String alias, String other, String condition) {
    return "delete " + alias + " from " + table + " " + alias + ", " + other + " where "
        + condition;
  }

  /** A locking read bypasses the snapshot, and its gap locks block matching inserts. */
  @Override
  public boolean hasCommittedRows(String from) throws SQLException {
    return session.returnsRows("select 1 from " + from + " limit 1 lock in share mode");
  }

  @Override
  public long runWithoutHiddenCascades(String sql) throws SQLException {
    return runBatchWithoutHiddenCascades(List.of(sql))[0];
  }

  @Override
  public long[] runBatchWithoutHiddenCascades(List<String> statements) throws SQLException {
    return HiddenCascadeGuard.runStatements(statements, this);
  }

  /** Errors 1451 and 1452: the row is referenced, or the row that it references is missing. */
  @Override
  public boolean isRowOrderViolation(SQLException error) {
    return error.getErrorCode() == 1451 || error.getErrorCode() == 1452;
  }

  /** Two binary collations of one character set conflict; ASCII is coerced to any other set. */
  @Override
  public String collateHash(String sql) {
    return "convert(" + sql + " using ascii)";
  }

  @Override
  public String buildNullSafeEquals(String a, String b) {
    return a + " <=> " + b;
  }
}
