package io.tieout.connectors.jdbc;

import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.plan.Column;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A target written through plain JDBC. Rows are staged in batches, and verified before use. */
public abstract class JdbcTarget extends TargetSession {
  private static final String INTERNAL_PREFIX = "tieout_";

  /** How long a run waits for another run on its target. */
  private static final Duration RUN_LOCK_TIMEOUT = Duration.ofHours(4);

  private final JdbcSession jdbcSession;

  protected JdbcTarget(JdbcSession session) {
    super(session);
    this.jdbcSession = session;
  }

  @Override
  public void begin() throws SQLException {
    run("set transaction isolation level read committed");
  }

  @Override
  public void commit() throws SQLException {
    jdbcSession.commit();
  }

  /** For an engine whose readers never wait, and which has no named locks for a plain user. */
  @Override
  public void lockTarget(long name, TableName table) throws SQLException {
    if (session.hasTable(table)) {
      createDdlRunner().runStatements(List.of(buildLock(table) + " wait 1"), RUN_LOCK_TIMEOUT);
    }
  }

  @Override
  public TableName resolveNewName(QualifiedName tableName) throws SQLException {
    Function<QualifiedName.Part, String> folded =
        part -> part.quoted ? part.text : getDialect().foldCase(part.text);
    QualifiedName.Part schema = tableName.getQualifier();
    String table = folded.apply(tableName.getLastPart());
    if (schema == null) {
      return new TableName(jdbcSession.catalog.getDefaultSchema(), table);
    }
    List<String> matches =
        schema.findMatches(jdbcSession.catalog.findSchemas(schema.text), name -> name);
    return new TableName(matches.isEmpty() ? folded.apply(schema) : matches.get(0), table);
  }

  /** Internal columns are created, and mostly referenced, without quotes. */
  @Override
  public String quote(String name) {
    return super.quote(name.startsWith(INTERNAL_PREFIX) ? getDialect().foldCase(name) : name);
  }

  @Override
  public void dropTable(TableName table) throws SQLException {
    try {
      runDdl(List.of(buildDrop(table)));
    } catch (SQLException e) {
      if (!session.engine.createExceptionClassifier().isMissingTable(e)) {
        throw e;
      }
    }
  }

  protected String buildDrop(TableName table) {
    return "drop table " + quoteTable(table);
  }

  @Override
  public BulkLoad openBulkLoad(TableName table, List<Column> columns) {
    return new BatchInsert(jdbcSession, "insert into " + quoteWithColumns(table, columns), columns);
  }

  @Override
  public void lockStaging(TableName table) throws SQLException {
    run(buildLock(table));
  }

  private String buildLock(TableName table) {
    return "lock table " + quoteTable(table) + " in exclusive mode";
  }

  @Override
  public String buildUpdate(
      String table, String alias, Map<String, String> values, String other, String condition) {
    return buildMerge(
        table + " " + alias, other, condition, "update set " + buildAssignments("", values));
  }

  /** Oracle's MERGE deletes only rows that it has updated, and not every HANA's can delete. */
  @Override
  public String buildDelete(String table, String alias, String other, String condition) {
    return String.format(
        "delete from %s %s where exists (select 1 from %s where %s)",
        table, alias, other, condition);
  }

  protected String buildMerge(String into, String using, String condition, String action) {
    return String.format(
        "merge into %s using %s on (%s) when matched then %s", into, using, condition, action);
  }

  /** The CASE makes it false, rather than unknown, where just one is NULL. */
  @Override
  public String buildNullSafeEquals(String a, String b) {
    return String.format(
        "case when %1$s = %2$s or (%1$s is null and %2$s is null) then 1 else 0 end = 1", a, b);
  }
}
