package io.tieout.connectors.postgres;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.DdlRunner;
import io.tieout.connectors.dialect.HistoryDialect;
import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TableReplacement;
import io.tieout.connectors.dialect.TargetDdl;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.plan.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.postgresql.copy.CopyManager;

/** Writes to PostgreSQL. Rows are staged by COPY. */
final class PostgresTarget extends TargetSession {
  private final CopyManager copy;

  PostgresTarget(DatabaseSession session, CopyManager copy) {
    super(session);
    this.copy = copy;
  }

  @Override
  public TargetDdl getDdl() {
    return new PostgresDdl(this);
  }

  @Override
  public void begin() throws SQLException {
    run("begin isolation level read committed read write; " + PostgresSession.SETTINGS);
  }

  @Override
  public void commit() throws SQLException {
    run("commit");
  }

  @Override
  public void lockTarget(long name, TableName table) throws SQLException {
    run("select pg_advisory_xact_lock(" + name + ")");
  }

  /** An unquoted name is folded to lower case, as SQL would fold it. */
  @Override
  public TableName resolveNewName(QualifiedName tableName) throws SQLException {
    // The cast truncates a name that is too long.
    Function<QualifiedName.Part, String> folded =
        part -> toLiteral(part.quoted ? part.text : part.text.toLowerCase(Locale.ROOT)) + "::name";
    QualifiedName.Part schema = tableName.getQualifier();
    String schemaSql =
        schema == null ? "coalesce(current_schema(), 'public')" : folded.apply(schema);
    String query = "select " + schemaSql + ", " + folded.apply(tableName.getLastPart());
    return session
        .queryRows(query, row -> new TableName(row.getString(1), row.getString(2)))
        .get(0);
  }

  @Override
  public HistoryDialect createHistoryDialect() {
    return new PostgresHistoryDialect(this);
  }

  @Override
  public DdlRunner createDdlRunner() {
    return new PostgresDdlRunner(this);
  }

  @Override
  public BulkLoad openBulkLoad(TableName table, List<Column> columns) {
    return new TextCopy(copy, quoteWithColumns(table, columns), columns);
  }

  @Override
  public BulkLoad openExactBulkLoad(TableName table, List<Column> columns) {
    return BinaryCopy.canWrite(columns)
        ? new BinaryCopy(copy, quoteWithColumns(table, columns), columns)
        : openBulkLoad(table, columns);
  }

  @Override
  public void enableAsyncCommit() throws SQLException {
    run("set local synchronous_commit = off");
  }

  @Override
  public void lockStaging(TableName table) throws SQLException {
    String analyze = "set local default_statistics_target = 10; analyze " + quoteTable(table);
    run("lock table " + quoteTable(table) + " in exclusive mode; " + analyze);
  }

  @Override
  public void fillTable(TableName table, Action inserts) throws SQLException {
    new InitialTableLoader(table, this).fillTable(inserts);
  }

  @Override
  public void prepareReplacement(TableReplacement replacement) throws SQLException {
    new StagingTableSwap(replacement, this).prepareStaging();
  }

  @Override
  public boolean replaceTable(
      TableReplacement replacement, List<Column> extraColumns, Map<String, String> constants)
      throws SQLException {
    return new StagingTableSwap(replacement, this).replaceTable(extraColumns, constants);
  }

  @Override
  public String buildUpdate(
      String table, String alias, Map<String, String> values, String other, String condition) {
    return String.format(
        "update %s %s set %s from %s where %s",
        table, alias, buildAssignments("", values), other, condition);
  }

  @Override
  public String buildDelete(String table, String alias, String other, String condition) {
    return "delete from " + table + " " + alias + " using " + other + " where " + condition;
  }

  @Override
  public long insertWithIdentity(String table, UnaryOperator<String> insert) throws SQLException {
    return run(insert.apply("overriding system value "));
  }

  @Override
  public void fireDeferredTriggers() throws SQLException {
    run("set constraints all immediate");
  }

  @Override
  public void lockRows(String from, String alias) throws SQLException {
    queryLong("select count(*) from (select from " + from + " for update of " + alias + ") locked");
  }

  /** Unlike IS NOT DISTINCT FROM, equality of arrays can be hashed. */
  @Override
  public String buildNullSafeEquals(String a, String b) {
    return "array[" + a + "] = array[" + b + "]";
  }
}
