package io.tieout.integration.pipeline;

import static java.util.stream.Collectors.toList;

import io.tieout.core.load.LoadMode;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.result.LoadSummary;
import io.tieout.engine.EngineConfig;
import io.tieout.engine.load.HistoryClient;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Runs backfills, undos and history queries on the tables of {@link LoadFixture}. */
final class HistoryFixture {
  private HistoryFixture() {}

  /** Returns the inserted, updated and deleted counts. */
  static String backfill(String fields, int day) {
    return LoadFixture.formatCounts(
        run(fields, LoadFixture.createOptionsAsOf(day).withMode(LoadMode.BACKFILL, null)));
  }

  static String undo(String fields) {
    return LoadFixture.formatCounts(run(fields, createUndoOptions(false)));
  }

  static LoadOptions createUndoOptions(boolean isDryRun) {
    return LoadOptions.of(UUID.randomUUID().toString(), Instant.now(), null, isDryRun)
        .withMode(LoadMode.UNDO, null);
  }

  static LoadSummary run(String fields, LoadOptions options) {
    return LoadFixture.load(
        fields, options, EngineConfig.forSingleProcess(), UnaryOperator.identity());
  }

  static <T> T withHistory(String fields, Function<HistoryClient, T> action) {
    return PipelineFixture.runWithEngine(
        EngineConfig.forSingleProcess(),
        UnaryOperator.identity(),
        engine -> action.apply(engine.openHistory(PipelineFixture.parseLoad(fields))));
  }

  /** Returns each problem's first key column and description. */
  static List<String> listProblems(String fields) {
    return withHistory(fields, history -> history.checkVersions(100)).problems.rows.stream()
        .map(row -> row.get(0) + " " + row.get(row.size() - 1))
        .sorted()
        .collect(toList());
  }

  static List<String> readTable(String engine, String table) {
    return PipelineFixture.queryRows(engine, "select * from " + table);
  }

  static void execute(String engine, String... statements) {
    PipelineFixture.getDatabase(engine).execute(statements);
  }
}
