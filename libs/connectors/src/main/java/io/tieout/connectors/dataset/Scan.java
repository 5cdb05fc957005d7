package io.tieout.connectors.dataset;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.core.plan.Column;
import io.tieout.core.value.Row;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** The statements of one scan of a dataset, and the layout of their rows. */
public final class Scan {
  public enum Form {
    /** The mapped columns. Display-only columns are included only in a row comparison. */
    ROWS,
    /** The cells of the rollup. */
    GROUPS,
    /** Per row, its bucket key and its hash; one cell if all columns are keys. */
    HASHES,
    /** Per batch of rows, their keys and then their hashes, eight bytes each. */
    HASH_LISTS,
    /** Per non-empty bucket: its lower bound or number, row count and sum of hashes. */
    RANGE_SUMS
  }

  public final Form form;
  public final List<String> statements;
  private final RowSource source;

  public interface RowSource {
    void streamTo(Consumer<Row> rows) throws SQLException;

    /** See {@link Scan#runIndexing}. */
    default void streamIndexing(Consumer<Row> rows, IntSupplier lastBucket) throws SQLException {
      streamTo(rows);
    }

    /** See {@link Scan#runFiltered}. */
    default void streamFiltered(int keyCount, Predicate<Row> keyFilter, Consumer<Row> rows)
        throws SQLException {
      streamTo(
          row -> {
            if (keyFilter.test(row)) {
              rows.accept(row);
            }
          });
    }
  }

  Scan(Form form, List<String> statements, Projection projection) {
    this(
        form,
        statements,
        rows -> {
          for (String statement : statements) {
            projection.streamRows(statement, rows);
          }
        });
  }

  public Scan(Form form, List<String> statements, RowSource source) {
    this.form = form;
    this.statements = List.copyOf(statements);
    this.source = source;
  }

  /** The first rows of a dataset, with all its columns. */
  public static Scan createSample(Relation relation, int limit, DatabaseSession session) {
    FileScans files = FileScans.find(relation, session);
    if (files != null) {
      return files.createSample(relation.getColumns(), limit);
    }
    Projection projection = new Projection(session);
    for (Column column : relation.getColumns()) {
      projection.addColumn(column, name -> "d." + session.getDialect().quote(name));
    }
    SelectStep last = relation.getLastStep();
    String query = projection.toSql() + " from (" + last.toSql(null, last.items, true) + ") d";
    return new Scan(Form.ROWS, List.of(query), rows -> projection.streamFirst(limit, query, rows));
  }

  /** Streams the rows to {@code rows}, reusing one row object. */
  public void run(Consumer<Row> rows) throws SQLException {
    source.streamTo(rows);
  }

  /**
   * Like {@link #run}. {@code lastBucket} returns the hash bucket of the row that {@code rows}
   * received last, so that a file can index its rows for a later scan of some buckets.
   */
  public void runIndexing(Consumer<Row> rows, IntSupplier lastBucket) throws SQLException {
    source.streamIndexing(rows, lastBucket);
  }

  /**
   * Streams the rows that pass {@code keyFilter}. It may be given only the first {@code keyCount}
   * cells of a row, so that a file need not decode the others.
   */
  public void runFiltered(int keyCount, Predicate<Row> keyFilter, Consumer<Row> rows)
      throws SQLException {
    source.streamFiltered(keyCount, keyFilter, rows);
  }
}
