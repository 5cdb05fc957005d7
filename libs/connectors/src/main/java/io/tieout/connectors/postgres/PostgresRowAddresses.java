package io.tieout.connectors.postgres;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.RowAddresses;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Ranges of {@code ctid}, which need PostgreSQL 14. An address is its page and 16 bits of offset.
 */
final class PostgresRowAddresses implements RowAddresses {
  private static final int OFFSET_BITS = 16;
  /** Every bit of a {@code ctid}, which is above any row's. */
  private static final long MAX_ADDRESS = (1L << 48) - 1;

  private static final int SAMPLED_ROWS = 1000;
  /**
   * The factor by which a clustered index's range may exceed the pages that its rows would fill.
   */
  private static final int MAX_PAGE_RATIO = 3;

  @Override
  public String getColumnName() {
    return "ctid";
  }

  /** A range applies to each partition or child table. A column grant excludes system columns. */
  @Override
  public long findEndAddress(DatabaseSession session, TableName table) throws SQLException {
    String query =
        buildTreeQuery(
            table,
            "case when has_table_privilege("
                + PostgresDialect.toOid(table)
                + ", 'select')"
                + " and bool_and(relkind = 'p' or relam = (select oid from pg_catalog.pg_am where amname = 'heap'))"
                + " then max(pg_catalog.pg_relation_size(c.oid)) / current_setting('block_size')::int else 0 end");
    return session.queryRows(query, row -> row.getLong(1)).get(0) << OFFSET_BITS;
  }

  @Override
  public boolean isClustered(
      DatabaseSession session, TableName table, List<String> columns, long rowCount)
      throws SQLException {
    SqlDialect dialect = session.getDialect();
    String pagesPerSample =
        buildTreeQuery(
            table,
            "sum(pg_catalog.pg_relation_size(c.oid)) / current_setting('block_size')::int * "
                + SAMPLED_ROWS
                + " / "
                + rowCount);
    return session.returnsRows(
        String.format(
            "select from (select tableoid, ctid from %s order by %s limit %s) sampled"
                + " having count(distinct (tableoid, (ctid::text::point)[0])) <= %s * (1 + (%s))",
            dialect.quoteTable(table),
            columns.stream().map(dialect::quote).collect(joining(", ")),
            SAMPLED_ROWS,
            MAX_PAGE_RATIO,
            pagesPerSample));
  }

  @Override
  public String buildSample(String selectList, String from, long endAddress, int count) {
    long pageCount = endAddress >> OFFSET_BITS;
    LongStream firstRows =
        LongStream.range(1, count)
            .map(i -> ((i * pageCount / count) << OFFSET_BITS) + 1)
            .distinct();
    return String.format(
        "select %s, %s from %s where ctid = any (%s) order by ctid",
        toNumber("ctid"), selectList, from, toArrayLiteral(firstRows));
  }

  @Override
  public String buildLookup(TableName table, List<Column> columns, List<List<String>> keys) {
    StringJoiner matches = new StringJoiner(" and ");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      String type = column.kind == LogicalType.INTEGER ? "int8" : column.typeName;
      // The columns of VALUES are named from column1, which is the key's index.
      matches.add(
          String.format(
              "t.%s = k.column%s::%s", PostgresDialect.SYNTAX.quote(column.name), i + 2, type));
    }
    return String.format(
        "select k.column1, (select %s from %s t where %s limit 1) from (values %s) k",
        toNumber("t.ctid"),
        PostgresDialect.SYNTAX.quoteTable(table),
        matches,
        IntStream.range(0, keys.size())
            .mapToObj(i -> "(" + i + ", " + String.join(", ", keys.get(i)) + ")")
            .collect(joining(", ")));
  }

  /** Ranges joined by OR would be a scan of the whole table. OFFSET keeps the join lateral. */
  @Override
  public String buildRangeJoin(
      long[] starts, long[] ends, Function<UnaryOperator<String>, String> query) {
    return String.format(
        "unnest(%s, %s) with ordinality tieout_range (low, high, number), lateral (%s offset 0) d",
        toArrayLiteral(LongStream.of(starts)),
        toArrayLiteral(LongStream.of(ends)),
        query.apply(ctid -> ctid + " >= tieout_range.low and " + ctid + " < tieout_range.high"));
  }

  @Override
  public String buildCondition(String address, long start, long end) {
    return String.format("%1$s >= '%2$s' and %1$s < '%3$s'", address, toTid(start), toTid(end));
  }

  /**
   * A version is the oldest transaction that its snapshot might not see, and the table's files,
   * which a rewrite replaces. Any row written since then has an {@code xmin} at least that new.
   */
  @Override
  public String readVersion(DatabaseSession session, TableName table, String previous)
      throws SQLException {
    String current =
        session
            .queryStrings(
                buildTreeQuery(
                    table,
                    "pg_catalog.txid_snapshot_xmin(pg_catalog.txid_current_snapshot()) || ' ' ||"
                        + " md5(string_agg(c.oid || ':' || relfilenode, ' ' order by c.oid))"))
            .get(0);
    String[] now = current.split(" ", -1);
    String[] before = previous.split(" ", -1);
    if (!previous.endsWith(now[1])) {
      return current;
    }
    long horizon = Long.parseLong(before[0]);
    long elapsed = Long.parseLong(now[0]) - horizon;
    boolean unchanged =
        elapsed >= 0
            && elapsed < Integer.MAX_VALUE / 2
            && !session.returnsRows(
                String.format(
                    "select from %s where age(xmin) between 0 and (select age('%s'::xid)) limit 1",
                    session.getDialect().quoteTable(table), horizon & 0xffffffffL));
    return unchanged ? previous : current;
  }

  /**
   * Selects {@code aggregate} over {@code pg_class c} of the table, its partitions and children.
   */
  private static String buildTreeQuery(TableName table, String aggregate) {
    return String.format(
        "with recursive tree (id) as (select %s::oid union select inhrelid from pg_catalog.pg_inherits, tree where inhparent = id)"
            + " select %s from tree join pg_catalog.pg_class c on c.oid = tree.id",
        PostgresDialect.toOid(table), aggregate);
  }

  private static String toNumber(String ctid) {
    return String.format(
        "((%1$s::text::point)[0]::int8 << %2$s) + (%1$s::text::point)[1]::int8", ctid, OFFSET_BITS);
  }

  private static String toTid(long address) {
    long bounded = Math.min(address, MAX_ADDRESS);
    return "(" + (bounded >> OFFSET_BITS) + "," + (bounded & ((1 << OFFSET_BITS) - 1)) + ")";
  }

  private static String toArrayLiteral(LongStream addresses) {
    return addresses
        .mapToObj(address -> '"' + toTid(address) + '"')
        .collect(joining(",", "'{", "}'::tid[]"));
  }
}
