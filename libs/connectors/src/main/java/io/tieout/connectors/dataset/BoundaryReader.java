package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.RowAddresses;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Reads the keys and addresses at which the ranges of a dataset's first table start. */
public final class BoundaryReader {
  private final DatabaseSession session;
  private final SqlDialect dialect;
  private final ResolvedTable table;
  private final List<Column> columns;
  /** Qualified, since ORDER BY would otherwise refer to the cast in the select list. */
  private final List<String> references;

  /** {@code names} are the leading columns of an index. */
  public BoundaryReader(Relation relation, List<String> names, DatabaseSession session) {
    DatasetDivider divider = new DatasetDivider(relation, session);
    this.session = session;
    this.dialect = session.getDialect();
    this.table = divider.getTable();
    this.columns = DatasetDivider.toColumns(divider.findFields(names));
    this.references = names.stream().map(name -> "t." + dialect.quote(name)).collect(toList());
  }

  /**
   * Walks the index once, for the keys that divide it into about {@code rangeCount} ranges. Each
   * key is selected as greater than the last, so they ascend by the database's own comparison.
   */
  public List<byte[]> readSplitPoints(int rangeCount) throws SQLException {
    long stride = Math.max(1, table.estimateRows(session) / rangeCount);
    List<byte[]> splitPoints = new ArrayList<>();
    String condition =
        references.stream().map(reference -> reference + " is not null").collect(joining(" and "));
    long offset = stride;
    // The row count may be underestimated.
    while (splitPoints.size() < 2L * rangeCount) {
      String query =
          String.format(
              "select %s from %s where %s order by %s",
              buildSelectList(), buildFrom(), condition, String.join(", ", references));
      List<Row> rows = queryRows(dialect.selectRowAt(query, offset), Column.getTypes(columns));
      if (rows.isEmpty()) {
        break;
      }
      if (BoundarySql.hasLiterals(rows.get(0), columns) && isRoundTrip(rows.get(0), condition)) {
        splitPoints.add(rows.get(0).toArray());
        condition =
            requireNonNull(dialect.getIndexCatalog())
                .buildAfter(references, BoundarySql.toLiterals(rows.get(0), columns, dialect));
        offset = stride - 1;
      } else {
        offset += offset + 1;
      }
    }
    return splitPoints;
  }

  /** The keys of about {@code count} rows that are evenly spaced in storage, by address. */
  public SortedMap<Long, byte[]> sampleKeys(int count) throws SQLException {
    RowAddresses addresses = requireNonNull(dialect.getRowAddresses());
    String query =
        addresses.buildSample(
            buildSelectList(), buildFrom(), addresses.findEndAddress(session, table.name), count);
    List<LogicalType> kinds = new ArrayList<>(List.of(LogicalType.INTEGER));
    kinds.addAll(Column.getTypes(columns));
    SortedMap<Long, byte[]> keys = new TreeMap<>();
    for (Row row : queryRows(query, kinds)) {
      byte[] key = Arrays.copyOfRange(row.array(), row.getOffset(1), row.size());
      if (BoundarySql.hasLiterals(new Row().load(key), columns)) {
        keys.put(row.getLong(0), key);
      }
    }
    return keys;
  }

  /** The address of each of the {@code keys} of a unique index; -1 where it has no row. */
  public long[] findAddresses(List<byte[]> keys) throws SQLException {
    List<List<String>> literals =
        keys.stream()
            .map(key -> BoundarySql.toLiterals(new Row().load(key), columns, dialect))
            .collect(toList());
    long[] addresses = new long[keys.size()];
    session.streamRows(
        requireNonNull(dialect.getRowAddresses()).buildLookup(table.name, columns, literals),
        List.of(LogicalType.INTEGER, LogicalType.INTEGER),
        row -> addresses[(int) row.getLong(0)] = row.isNull(1) ? -1 : row.getLong(1));
    return addresses;
  }

  /** See {@link RowAddresses#readVersion}. */
  public String readVersion(String previous) throws SQLException {
    return requireNonNull(dialect.getRowAddresses()).readVersion(session, table.name, previous);
  }

  /**
   * Whether the literals of {@code key} equal a row that meets {@code condition}. In a character
   * set such as cp932, a literal can be another encoding of the stored text, which sorts elsewhere.
   */
  private boolean isRoundTrip(Row key, String condition) throws SQLException {
    if (columns.stream().noneMatch(column -> column.kind.isText())) {
      return true;
    }
    List<String> literals = BoundarySql.toLiterals(key, columns, dialect);
    String equalities =
        IntStream.range(0, columns.size())
            .mapToObj(i -> references.get(i) + " = " + literals.get(i))
            .collect(joining(" and "));
    return session.returnsRows(
        dialect.selectRowAt(
            String.format(
                "select 1 from %s where %s and %s order by %s",
                buildFrom(), equalities, condition, String.join(", ", references)),
            0));
  }

  private String buildSelectList() {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> dialect.encodeForTransfer(references.get(i), columns.get(i)))
        .collect(joining(", "));
  }

  private String buildFrom() {
    return dialect.quoteTable(table.name) + " t";
  }

  private List<Row> queryRows(String query, List<LogicalType> kinds) throws SQLException {
    List<Row> rows = new ArrayList<>();
    session.streamRows(query, kinds, row -> rows.add(new Row().load(row.toArray())));
    return rows;
  }
}
