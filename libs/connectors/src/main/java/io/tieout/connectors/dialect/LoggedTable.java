package io.tieout.connectors.dialect;

import java.util.List;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What a {@link TransactionLog} shows of one table. */
public final class LoggedTable {
  /** Why the log does not list the table's changes, as a sentence; else null. */
  public final @Nullable String obstacle;

  /** The columns whose old and new values can be read from the log for every changed row. */
  public final Set<String> columns;

  /** The SQL of the columns that are computed when they are read. */
  public final List<String> virtualColumnSql;

  public LoggedTable(Set<String> columns, List<String> virtualColumnSql) {
    this(null, columns, virtualColumnSql);
  }

  private LoggedTable(
      @Nullable String obstacle, Set<String> columns, List<String> virtualColumnSql) {
    this.obstacle = obstacle;
    this.columns = Set.copyOf(columns);
    this.virtualColumnSql = List.copyOf(virtualColumnSql);
  }

  public static LoggedTable ofObstacle(String obstacle) {
    return new LoggedTable(obstacle, Set.of(), List.of());
  }
}
