package io.tieout.historywriter.changelog;

import static io.tieout.historywriter.stage.StagingTable.KEY_HASH;
import static io.tieout.historywriter.stage.StagingTable.KEY_ID;
import static io.tieout.historywriter.stage.StagingTable.MATCHED;
import static io.tieout.historywriter.stage.StagingTable.OP;
import static io.tieout.historywriter.stage.StagingTable.ORDER;
import static io.tieout.historywriter.stage.StagingTable.PATTERN;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.load.LoadColumn;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import io.tieout.historywriter.stage.DeletePattern;
import io.tieout.historywriter.stage.KeyHasher;
import io.tieout.historywriter.stage.PatternIndex;
import io.tieout.historywriter.stage.SpooledInsert;
import io.tieout.historywriter.stage.StagingTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Turns {@code T} rows into an {@code X} for each key that they match. */
final class PatternDeletes {
  /** Bounds the memory of a {@link PatternIndex}. */
  private static final int PATTERNS_PER_PASS = 100_000;
  /** MariaDB cannot index a subquery's result on longer text. */
  private static final int MAX_PREFILTER_LENGTH = 255;

  private interface Pass {
    void run(PatternIndex patterns) throws SQLException;
  }

  private final LogRunContext run;
  private final TargetSession db;

  PatternDeletes(LogRunContext run) {
    this.run = run;
    this.db = run.db;
  }

  /** Removes each staged row that a later {@code T}, of this run or an earlier one, matches. */
  void applyToStagedRows(BigDecimal firstStaged, BigDecimal lastInLog) throws SQLException {
    String isLater = ORDER + " > " + run.order.toSql(firstStaged);
    String laterPatterns = run.applied.sql + " where " + OP + " = 'T' and " + isLater;
    runPasses(laterPatterns, patterns -> matchStagedRows(patterns, lastInLog));
  }

  /** Stages an {@code X} for each of {@code currentRows} that has no staged row and matches. */
  void applyToTargetRows(String currentRows) throws SQLException {
    runPasses(
        run.staged + " where " + OP + " = 'T'", patterns -> matchTargetRows(patterns, currentRows));
  }

  /** The latest patterns come first, so that a key gets the order of the last one to match it. */
  private void runPasses(String from, Pass pass) throws SQLException {
    String bound = "";
    while (true) {
      PatternIndex patterns = new PatternIndex(run.staging);
      List<BigDecimal> orders = new ArrayList<>();
      db.session.streamFirst(
          PATTERNS_PER_PASS,
          String.format(
              "select %s, %s from %s%s order by %s desc", ORDER, PATTERN, from, bound, ORDER),
          List.of(run.order.column.kind, LogicalType.TEXT),
          row -> {
            BigDecimal order = OrderColumn.toNumber(row.get(0));
            orders.add(order);
            patterns.add(DeletePattern.parse(((Value.TextValue) row.get(1)).text), order);
          });
      if (!patterns.isEmpty()) {
        pass.run(patterns);
      }
      if (orders.size() < PATTERNS_PER_PASS) {
        return;
      }
      bound = " and " + ORDER + " < " + run.order.toSql(orders.get(orders.size() - 1));
    }
  }

  private void matchStagedRows(PatternIndex patterns, BigDecimal lastInLog) throws SQLException {
    List<Column> columns = new ArrayList<>(patterns.getColumns());
    columns.add(run.order.column);
    try (OrderList matched = new OrderList(run.order)) {
      db.session.selectRows(
          columns,
          run.staged + " where " + OP + " = 'I'",
          row -> {
            BigDecimal lastMatch = patterns.findLastMatch(row);
            BigDecimal order = OrderColumn.toNumber(row.get(columns.size() - 1));
            if (lastMatch != null && lastMatch.compareTo(order) > 0) {
              if (lastMatch.compareTo(lastInLog) > 0) {
                throw run.buildRestartRefusal(order);
              }
              matched.add(order);
            }
          });
      matched.setChangeType(run.staged, 'X', db);
    }
  }

  private void matchTargetRows(PatternIndex patterns, String currentRows) throws SQLException {
    List<ColumnPair> keys =
        run.staging.dataColumns.stream()
            .filter(entry -> entry.role == LoadColumn.Role.KEY)
            .map(entry -> entry.pair)
            .collect(toList());
    List<Column> columns = new ArrayList<>(patterns.getColumns());
    int firstKeyCell = columns.size();
    keys.forEach(key -> columns.add(key.target));
    List<String> stagedNames =
        new ArrayList<>(Column.getNames(columns.subList(firstKeyCell, columns.size())));
    stagedNames.addAll(List.of(KEY_HASH, KEY_ID, ORDER, OP));
    KeyHasher hasher = new KeyHasher(keys);
    Row match = new Row();
    try (SpooledInsert insert = new SpooledInsert()) {
      db.session.selectRows(
          columns,
          currentRows + buildPrefilter(patterns),
          row -> {
            BigDecimal lastMatch = patterns.findLastMatch(row);
            if (lastMatch == null) {
              return;
            }
            match.clear();
            for (int cell = firstKeyCell; cell < columns.size(); cell++) {
              match.addCell(row, cell);
            }
            String keyHash = hasher.hashKey(match);
            match.addText(keyHash);
            match.addInteger(KeyHasher.toKeyId(keyHash));
            run.order.toValue(lastMatch).addTo(match);
            match.addText(MATCHED);
            insert.add(match);
          });
      if (insert.insertInto(StagingTable.getName(run.staging), stagedNames, db) == 0) {
        return;
      }
    }
    db.lockStaging(StagingTable.getName(run.staging));
    // A key's staged row takes precedence over a match of its target row.
    String stagedKeys =
        String.format(
            "(select distinct %s, %s from %s where %s) k",
            KEY_ID, KEY_HASH, run.staged, StagingTable.hasOp("IX"));
    db.run(
        db.buildDelete(
            run.staged,
            "s",
            stagedKeys,
            "s." + KEY_ID + " = k." + KEY_ID + " and s." + KEY_HASH + " = k." + KEY_HASH + " and s."
                + OP + " = '" + MATCHED + "'"));
    db.run("update " + run.staged + " set " + OP + " = 'X' where " + OP + " = '" + MATCHED + "'");
  }

  /** Returns a WHERE clause, possibly empty, that excludes most non-matching target rows. */
  private String buildPrefilter(PatternIndex patterns) {
    return patterns.getCommonColumns().stream()
        .filter(this::isSameInSql)
        .findFirst()
        .map(column -> db.quote(column.name))
        .map(
            name ->
                String.format(
                    " where t.%s in (select s.%s from %s s where s.%s = 'T')",
                    name, name, run.staged, OP))
        .orElse("");
  }

  /** Whether SQL finds two of the column's values equal whenever Tieout does. */
  private boolean isSameInSql(Column column) {
    boolean indexable =
        column.kind == LogicalType.INTEGER
            || column.kind == LogicalType.UUID
            || column.kind == LogicalType.DATE
            || (column.kind == LogicalType.TEXT && !column.isLongerThan(MAX_PREFILTER_LENGTH));
    return indexable
        && run.staging.dataColumns.stream()
            .anyMatch(
                entry ->
                    entry.pair.target.equals(column)
                        && (column.kind != LogicalType.TEXT
                            || entry.pair.source.kind == LogicalType.TEXT));
  }
}
