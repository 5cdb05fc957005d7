package io.tieout.connectors.dialect;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The engine-specific write operations on one open session. */
public abstract class TargetSession {
  public final DatabaseSession session;

  /** A batch of rows to insert into one table. */
  public interface BulkLoad {
    /** Adds the next cell, in row-major order. */
    void add(Value value);

    default void add(Row row, int cell) {
      add(row.get(cell));
    }

    void finish() throws SQLException;
  }

  /** Statements that belong to one transaction. */
  public interface Action {
    void run() throws SQLException;
  }

  protected TargetSession(DatabaseSession session) {
    this.session = session;
  }

  public abstract TargetDdl getDdl();

  /** Starts a transaction in UTC in which a value that does not fit is an error. */
  public abstract void begin() throws SQLException;

  /** Also releases the locks. */
  public abstract void commit() throws SQLException;

  /**
   * Waits until no other session holds the lock of this name, which stands for the table. Later
   * reads see all that its last holder committed. Call it before the transaction writes.
   */
  public abstract void lockTarget(long name, TableName table) throws SQLException;

  /** Resolves the job's possibly qualified name for a new table. */
  public abstract TableName resolveNewName(QualifiedName name) throws SQLException;

  /** Drops {@code table} if it exists. */
  public void dropTable(TableName table) throws SQLException {
    runDdl(List.of("drop table if exists " + quoteTable(table)));
  }

  /** Runs DDL without making other sessions queue for long behind its wait for a lock. */
  public void runDdl(List<String> statements) throws SQLException {
    createDdlRunner().runStatements(statements, DdlRunner.RETRY_TIMEOUT);
  }

  public abstract DdlRunner createDdlRunner();

  public abstract HistoryDialect createHistoryDialect();

  public abstract BulkLoad openBulkLoad(TableName table, List<Column> columns);

  /** Lets this transaction's commit return before it is flushed to disk. */
  public void enableAsyncCommit() throws SQLException {}

  /** Opens a bulk load for values read from columns of identical types on this engine. */
  public BulkLoad openExactBulkLoad(TableName table, List<Column> columns) {
    return openBulkLoad(table, columns);
  }

  /**
   * Prepares an empty staging table to {@link #replaceTable} a table created in this transaction.
   */
  public void prepareReplacement(TableReplacement replacement) throws SQLException {}

  /**
   * Replaces the empty table with the staging table, minus {@code extraColumns}. {@code constants}
   * has the SQL value of each column that was not staged. Returns false, with nothing changed, if
   * that is not possible.
   */
  public boolean replaceTable(
      TableReplacement replacement, List<Column> extraColumns, Map<String, String> constants)
      throws SQLException {
    return false;
  }

  /** Locks a staging table against inserts, and prepares it for joins. */
  public abstract void lockStaging(TableName table) throws SQLException;

  /** Whether joins to a staging table need an index on it. */
  public boolean needsJoinIndexes() {
    return false;
  }

  /** Fills an empty table, building its indexes afterwards where that is faster and as safe. */
  public void fillTable(TableName table, Action inserts) throws SQLException {
    inserts.run();
  }

  /** Builds an UPDATE of {@code table} as {@code alias}, joined to {@code other}. */
  public abstract String buildUpdate(
      String table, String alias, Map<String, String> values, String other, String condition);

  public abstract String buildDelete(String table, String alias, String other, String condition);

  /**
   * Runs an INSERT that assigns an identity column. {@code insert} makes the statement from what
   * goes between its columns and its query. Returns the number of rows.
   */
  public long insertWithIdentity(String table, UnaryOperator<String> insert) throws SQLException {
    return run(insert.apply(""));
  }

  /** A staged hash as an operand that can be compared with a column of any collation. */
  public String collateHash(String sql) {
    return sql;
  }

  /**
   * Blocks new references to the rows of {@code alias} that {@code from} selects. Does nothing if
   * {@link #lockTarget} or {@link #hasCommittedRows} already blocks them.
   */
  public void lockRows(String from, String alias) throws SQLException {}

  /** Like {@link #hasRows}, but also sees what was committed since this transaction began. */
  public boolean hasCommittedRows(String from) throws SQLException {
    return hasRows(from);
  }

  /**
   * Whether a foreign key that is checked after each row failed a statement, which was rolled back
   * on its own. The same rows might pass in another order.
   */
  public boolean isRowOrderViolation(SQLException error) {
    return false;
  }

  /** Fires the triggers that are deferred until commit, so that a read sees their effects. */
  public void fireDeferredTriggers() throws SQLException {}

  /**
   * Runs an UPDATE or DELETE such that no foreign key that is hidden from this account cascades it.
   * Returns the number of matched rows.
   */
  public long runWithoutHiddenCascades(String sql) throws SQLException {
    return run(sql);
  }

  /** Like {@link #runWithoutHiddenCascades}, for {@link #runBatch}. */
  public long[] runBatchWithoutHiddenCascades(List<String> statements) throws SQLException {
    return runBatch(statements);
  }

  /** Pipelines {@code statements}, and returns the number of rows that each matched. */
  public long[] runBatch(List<String> statements) throws SQLException {
    if (statements.size() == 1) {
      return new long[] {run(statements.get(0))};
    }
    try (Statement batch = session.createStatement()) {
      for (String sql : statements) {
        batch.addBatch(sql);
      }
      return batch.executeLargeBatch();
    } catch (SQLException e) {
      // The message of a batch's exception can quote a whole statement.
      throw requireNonNullElse(e.getNextException(), e);
    }
  }

  /** Builds a null-safe equality that is usable as a join condition. */
  public abstract String buildNullSafeEquals(String a, String b);

  /** The number of rows that the statement matched. */
  public long run(String sql) throws SQLException {
    try (Statement statement = session.createStatement()) {
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  public long queryLong(String query) throws SQLException {
    return session.queryRows(query, row -> row.getLong(1)).get(0);
  }

  /** Whether {@code from}, a FROM clause with an optional WHERE, returns any row. */
  public boolean hasRows(String from) throws SQLException {
    return session.returnsRows(getDialect().addLimit("select 1 from " + from, 1));
  }

  public final SqlDialect getDialect() {
    return session.getDialect();
  }

  public final String quoteTable(TableName table) {
    return getDialect().quoteTable(table);
  }

  public String quote(String name) {
    return getDialect().quote(name);
  }

  public String toLiteral(@Nullable String text) {
    return text == null ? "null" : getDialect().toLiteral(text);
  }

  public String toTimeLiteral(@Nullable Instant time) {
    return toLiteral(
        time == null ? null : formatTimestamp(LocalDateTime.ofInstant(time, ZoneOffset.UTC)));
  }

  /** Builds an UPDATE's SET list, with {@code prefix} before each column name. */
  protected String buildAssignments(String prefix, Map<String, String> values) {
    return values.entrySet().stream()
        .map(entry -> prefix + quote(entry.getKey()) + " = " + entry.getValue())
        .collect(joining(", "));
  }

  /** The target of an INSERT or COPY: {@code table (a, b)}. */
  protected String quoteWithColumns(TableName table, List<Column> columns) {
    return quoteTable(table) + " (" + quoteNames(columns) + ")";
  }

  public String quoteNames(List<Column> columns) {
    return columns.stream().map(column -> quote(column.name)).collect(joining(", "));
  }

  /** Formats {@code time} in SQL syntax, which has no year 0 and no sign. */
  public static String formatTimestamp(LocalDateTime time) {
    int year = time.getYear();
    String iso = new Value.TimestampValue(time).render(LogicalType.TIMESTAMP);
    String digits = Integer.toString(year > 0 ? year : 1 - year);
    return "0000".substring(Math.min(4, digits.length()))
        + digits
        + iso.substring(iso.indexOf('-', 1)).replace('T', ' ')
        + (year > 0 ? "" : " BC");
  }
}
