package io.tieout.connectors.dialect;

import io.tieout.core.plan.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Reads a table by ranges of its rows' physical addresses. An update can move a row, so such ranges
 * cover each row once only within one snapshot.
 */
public interface RowAddresses {
  /** The system column that holds a row's address. */
  String getColumnName();

  /** The address at which the table ends; 0 if this session cannot read it by address ranges. */
  long findEndAddress(DatabaseSession session, TableName table) throws SQLException;

  /** Whether the rows are stored in about the order of {@code columns}, which are indexed. */
  boolean isClustered(DatabaseSession session, TableName table, List<String> columns, long rowCount)
      throws SQLException;

  /**
   * A query for the address and {@code selectList} of about {@code count} evenly spaced rows of
   * {@code from}.
   */
  String buildSample(String selectList, String from, long endAddress, int count);

  /**
   * A query for the index and the address, or NULL, of each of the literal {@code keys} of a unique
   * index.
   */
  String buildLookup(TableName table, List<Column> columns, List<List<String>> keys);

  /**
   * A FROM clause with the rows of the address ranges from {@code starts} up to {@code ends}, and
   * the position of each row's range, from 1, as {@code tieout_range.number}. {@code query} builds
   * the query of one range from a condition on the address.
   */
  String buildRangeJoin(long[] starts, long[] ends, Function<UnaryOperator<String>, String> query);

  /** Like {@link #buildRangeJoin}'s condition, for a single range. */
  String buildCondition(String address, long start, long end);

  /**
   * Returns {@code previous} if no row has been written or moved since this method returned it, and
   * else a new version. A deletion moves no row, and keeps the version.
   */
  String readVersion(DatabaseSession session, TableName table, String previous) throws SQLException;
}
