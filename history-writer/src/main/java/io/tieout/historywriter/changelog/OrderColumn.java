package io.tieout.historywriter.changelog;

import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import io.tieout.historywriter.stage.StagingTable;
import io.tieout.historywriter.table.LoadHistoryTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Converts a log's order values between SQL and Java. In Java an order is a number: a time is its
 * seconds since 1970.
 */
public final class OrderColumn {
  private static final int NANO_SCALE = 9;

  final Column column;
  private final TargetSession db;

  public OrderColumn(Column column, TargetSession db) {
    this.column = column;
    this.db = db;
  }

  /** Reads the order column of one of Tieout's tables. */
  static Column readColumn(String table, TargetSession db) throws SQLException {
    return db.session.describeQuery("select " + StagingTable.ORDER + " from " + table).get(0);
  }

  /** Whether {@code order} and the orders in {@code table} are both times or both numbers. */
  static boolean isSameKind(String table, Column order, TargetSession db) throws SQLException {
    return readColumn(table, db).kind.isDateTime() == order.kind.isDateTime();
  }

  /** Ignores a null argument. */
  static @Nullable BigDecimal max(@Nullable BigDecimal first, @Nullable BigDecimal second) {
    return first == null ? second : second == null ? first : first.max(second);
  }

  public static BigDecimal toNumber(Value order) {
    if (order instanceof Value.TimestampValue) {
      Instant time = requireNonNull(LoadHistoryTable.toInstant(order));
      return BigDecimal.valueOf(time.getEpochSecond())
          .add(BigDecimal.valueOf(time.getLong(ChronoField.NANO_OF_SECOND), NANO_SCALE));
    }
    return requireNonNull(order.toDecimal());
  }

  public Value toValue(BigDecimal order) {
    return column.kind.isDateTime()
        ? new Value.TimestampValue(LocalDateTime.ofInstant(toInstant(order), ZoneOffset.UTC))
        : new Value.DecimalValue(order);
  }

  String toSql(BigDecimal order) {
    return column.kind.isDateTime()
        ? db.toTimeLiteral(toInstant(order))
        : Value.toPlainString(order);
  }

  boolean isIntegral() {
    return column.kind == LogicalType.INTEGER
        || (column.kind.isNumber() && Objects.equals(column.scale, 0));
  }

  /** The lowest order in {@code from}, a table with an optional WHERE; null if it has no rows. */
  @Nullable BigDecimal findMin(String from) throws SQLException {
    return findAggregate("min(" + StagingTable.ORDER + ")", from);
  }

  @Nullable BigDecimal findMax(String from) throws SQLException {
    return findAggregate("max(" + StagingTable.ORDER + ")", from);
  }

  @Nullable BigDecimal findAggregate(String aggregate, String from) throws SQLException {
    List<BigDecimal> orders = new ArrayList<>();
    db.session.streamRows(
        "select " + db.getDialect().toSelected(aggregate, column) + " from " + from,
        List.of(column.kind),
        row -> {
          if (!row.isNull(0)) {
            orders.add(toNumber(row.get(0)));
          }
        });
    return orders.isEmpty() ? null : orders.get(0);
  }

  void streamOrders(String from, Consumer<BigDecimal> orders) throws SQLException {
    db.session.selectRows(List.of(column), from, row -> orders.accept(toNumber(row.get(0))));
  }

  private static Instant toInstant(BigDecimal seconds) {
    return Instant.ofEpochSecond(
        seconds.longValue(),
        seconds.remainder(BigDecimal.ONE).movePointRight(NANO_SCALE).longValue());
  }
}
