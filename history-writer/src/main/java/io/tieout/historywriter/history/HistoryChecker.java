package io.tieout.historywriter.history;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.job.Target;
import io.tieout.core.job.Target.MetadataColumn;
import io.tieout.core.load.HistoryCheckResult;
import io.tieout.core.plan.Column;
import io.tieout.core.result.Preview;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.historywriter.stage.VersionHasher;
import io.tieout.historywriter.table.LoadHistoryTable;
import io.tieout.historywriter.table.SelectList;
import io.tieout.historywriter.table.TargetLayout;
import io.tieout.historywriter.table.TargetTable;
import io.tieout.historywriter.table.TargetTimes;
import io.tieout.protocol.HistoryTask;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Finds the versions of an {@code scd2} table that no load would have written, in one scan. */
public final class HistoryChecker {
  private final HistoryTask.Check task;
  private final TargetSession db;
  private final TargetTable table;
  private long versionCount;
  private long problemCount;

  private @Nullable String previousKeyHash;
  private boolean hasCurrentVersion;
  /** The latest end of the key's versions so far. */
  private Instant latestEnd = Instant.MIN;

  public HistoryChecker(HistoryTask.Check task, TargetSession db) throws SQLException {
    this.task = task;
    this.db = db;
    this.table = TargetTable.inspect(TargetLayout.of(task.spec.target), db);
  }

  public HistoryCheckResult run() throws SQLException {
    Target target = task.spec.target;
    if (target.writer != Target.Writer.SCD2) {
      throw target.table.toError(
          "--check needs the writer `scd2`, not `" + target.writer.getConfigName() + "`.");
    }
    if (!table.exists()) {
      throw target.table.toError(
          "`" + target.table + "` has no history: it has not been loaded yet.");
    }
    VersionHasher hasher = createHasher();
    Column validFrom = table.getMetadataColumn(MetadataColumn.VALID_FROM);
    Column validTo = table.getMetadataColumn(MetadataColumn.VALID_TO);
    SelectList select = new SelectList(db);
    select.addColumns("t", hasher.columns);
    int startCell = select.addColumn("t", validFrom);
    int endCell = select.addColumn("t", validTo);
    int keyHashCell = select.addColumn("t", table.getMetadataColumn(MetadataColumn.KEY_HASH));
    int rowHashCell = select.addColumn("t", table.getMetadataColumn(MetadataColumn.ROW_HASH));
    int currentCell = select.addFlag(table.buildIsCurrent("t."));
    int openCell = select.addFlag(new TargetTimes(table, target, db).buildHasOpenEnd());

    List<Column> reported = new ArrayList<>(hasher.keys);
    reported.addAll(List.of(validFrom, validTo, Column.ofDeclared("problem", LogicalType.TEXT, 0)));
    Preview.Builder problems = new Preview.Builder(reported);
    Optional<String> reformatted = hasher.findReformattedColumn();
    select.streamRows(
        String.format(
            "%s t order by t.%s, t.%s",
            table.sql,
            table.quoteMetadataColumn(MetadataColumn.KEY_HASH),
            db.quote(validFrom.name)),
        row -> {
          versionCount++;
          String keyHash = row.render(keyHashCell, LogicalType.TEXT);
          List<String> found =
              checkInterval(
                  keyHash,
                  LoadHistoryTable.toInstant(row.get(startCell)),
                  LoadHistoryTable.toInstant(row.get(endCell)),
                  row.getLong(currentCell) == 1,
                  row.getLong(openCell) == 1);
          if (!hasher.hashKey(row).equals(keyHash)) {
            found.add("wrong key hash");
          }
          if (reformatted.isEmpty()
              && !hasher.isRowHashValid(row, row.render(rowHashCell, LogicalType.TEXT))) {
            found.add("wrong row hash");
          }
          for (String problem : found) {
            if (++problemCount <= task.limit) {
              Row cells = new Row();
              IntStream.concat(
                      IntStream.range(0, hasher.keys.size()), IntStream.of(startCell, endCell))
                  .forEachOrdered(cell -> cells.addCell(row, cell));
              cells.addText(problem);
              problems.add(cells);
            }
          }
        });
    return new HistoryCheckResult(
        versionCount,
        problemCount,
        problems.build(),
        reformatted.stream()
            .map(
                name ->
                    "Row hashes were not checked: the target does not keep the source's text of the JSON column `"
                        + name
                        + "`.")
            .collect(toList()));
  }

  private VersionHasher createHasher() throws SQLException {
    VersionHasher hasher = new VersionHasher(task.spec, table);
    Set<List<String>> columnLists = new LinkedHashSet<>();
    new LoadHistoryTable(table.name, db)
        .visitRuns(
            (run, isUndone) -> {
              columnLists.add(run.columns.subList(run.keys.size(), run.columns.size()));
              return true;
            });
    columnLists.forEach(names -> hasher.addEarlierRun(table.matchColumns(names)));
    return hasher;
  }

  /** Must be called for each version, in the order of key hash and start. */
  private List<String> checkInterval(
      @Nullable String keyHash,
      @Nullable Instant start,
      @Nullable Instant end,
      boolean isCurrent,
      boolean isOpen) {
    if (keyHash == null || !keyHash.equals(previousKeyHash)) {
      previousKeyHash = keyHash;
      hasCurrentVersion = false;
      latestEnd = Instant.MIN;
    }
    List<String> problems = new ArrayList<>();
    if (isCurrent != isOpen) {
      problems.add(isCurrent ? "current, but has an end" : "not current, but has no end");
    }
    if (start == null) {
      problems.add("has no start");
    } else if (!isOpen && end != null && !end.isAfter(start)) {
      problems.add("does not end after its start");
    }
    if (isCurrent && hasCurrentVersion) {
      problems.add("second current version");
    } else if (start != null && start.isBefore(latestEnd)) {
      problems.add("overlaps an earlier version");
    }
    hasCurrentVersion |= isCurrent;
    latestEnd = Collections.max(List.of(latestEnd, isOpen || end == null ? Instant.MAX : end));
    return problems;
  }
}
