package io.tieout.coordinator.results;

import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.persistence.DifferenceBatch;
import io.tieout.coordinator.persistence.DifferenceFilter;
import io.tieout.coordinator.persistence.DifferenceStore;
import io.tieout.coordinator.persistence.DifferenceStore.MatchingBatch;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.Suggestion;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** A finished run's result, whose differences are read a page at a time. */
public final class RunResult {
  private static final int PAGE_SIZE = 2_000;
  private static final int FETCH_BATCHES = 16;

  public final StoredRun run;
  public final RunSummary summary;
  public final ResultHeader header;

  /** Its differences have the numbers in ({@code offset}, {@code offset + count}]. */
  public final long offset;

  public final long count;

  private final DifferenceStore store;

  /** Throws if {@code run} has not finished. */
  public RunResult(StoredRun run, DifferenceStore store) {
    RunSummary summary = run.parseSummary();
    if (summary == null) {
      throw RequestRejectedException.ofConflict(
          "Run " + run.getId() + " has no result: it is " + run.getStatus() + ".");
    }
    this.run = run;
    this.summary = summary;
    this.header = Objects.requireNonNullElse(run.parseHeader(), ResultHeader.NONE);
    this.offset = 0;
    this.count = summary.countListed();
    this.store = store;
  }

  private RunResult(RunResult suite, ResultHeader header, long offset, long count) {
    this.run = suite.run;
    this.summary = suite.summary;
    this.header = header;
    this.offset = offset;
    this.count = count;
    this.store = suite.store;
  }

  /**
   * The result of each table of a suite that has differences; for another job, only this result.
   */
  public List<RunResult> splitByTable() {
    SuiteSummary suite = summary.findSuite().orElse(null);
    if (suite == null) {
      return List.of(this);
    }
    List<RunResult> results = new ArrayList<>();
    long tableOffset = 0;
    for (TableResult table : suite.tables) {
      if (table.header != null) {
        results.add(new RunResult(this, table.header, tableOffset, table.countListed()));
        tableOffset += table.countListed();
      }
    }
    return results;
  }

  /** Throws unless the run is a suite that has the table {@code name}. */
  public RunResult selectTable(String name) {
    List<String> names =
        summary.findSuite().stream()
            .flatMap(suite -> suite.tables.stream())
            .map(table -> table.name)
            .collect(toList());
    if (!names.contains(name)) {
      throw new UserErrorException(
          "This run has no table `" + name + "`." + Suggestion.suggestName(name, names));
    }
    return splitByTable().stream()
        .filter(result -> name.equals(result.header.table))
        .findFirst()
        .orElseGet(() -> new RunResult(this, ResultHeader.NONE, 0, 0));
  }

  /** Returns up to {@code limit} matching differences numbered above {@code after}. */
  public ResultPage readPage(DifferenceFilter filter, long after, int limit) {
    long start = Math.max(after, offset);
    requireBaseline(filter);
    ResultPage page = new ResultPage(limit);
    // One more than the page holds shows where the next page starts.
    List<MatchingBatch> batches = store.search(run, filter, start, offset + count, limit + 1);
    int from = 0;
    while (from < batches.size() && page.getNextCursor() == null) {
      List<MatchingBatch> chunk =
          batches.subList(from, Math.min(batches.size(), from + FETCH_BATCHES));
      List<byte[]> lines = store.readLines(run, chunk);
      if (lines.isEmpty()) {
        throw createExpiredError();
      }
      for (int i = 0; i < lines.size() && page.getNextCursor() == null; i++) {
        page.addBatch(chunk.get(i), DifferenceBatch.decompress(lines.get(i)));
      }
      from += lines.size();
    }
    if (filter.isAll() && page.getNextCursor() == null && start + page.size() < offset + count) {
      throw createExpiredError();
    }
    return page;
  }

  /** Locates at least the first {@code limit} differences that {@code filter} accepts. */
  public MatchIndex indexMatches(DifferenceFilter filter, int limit) {
    requireBaseline(filter);
    return filter.isAll()
        ? MatchIndex.ofAll(offset, count)
        : MatchIndex.ofBatches(
            offset, store.search(run, filter, offset, offset + count, limit), limit);
  }

  /** Returns up to {@code limit} of the differences that an unfinished {@code run} has stored. */
  public static ResultPage readPartialPage(
      StoredRun run, DifferenceStore store, long after, int limit) {
    ResultPage page = new ResultPage(limit);
    List<MatchingBatch> batches =
        store.search(run, DifferenceFilter.ALL, after, after + limit, limit);
    List<byte[]> lines = batches.isEmpty() ? List.of() : store.readLines(run, batches);
    for (int i = 0; i < lines.size() && page.getNextCursor() == null; i++) {
      page.addBatch(batches.get(i), DifferenceBatch.decompress(lines.get(i)));
    }
    return page;
  }

  /** Streams all differences numbered above {@code after}, as chunks of JSON Lines. */
  public void streamLines(long after, Consumer<byte[]> lines) {
    streamLines(DifferenceFilter.ALL, after, lines);
  }

  /** The same for those that {@code filter} accepts. */
  public void streamLines(DifferenceFilter filter, long after, Consumer<byte[]> lines) {
    for (Long from = after; from != null; ) {
      ResultPage page = readPage(filter, from, PAGE_SIZE);
      lines.accept(page.toJsonLines());
      from = page.getNextCursor();
    }
  }

  private void requireBaseline(DifferenceFilter filter) {
    if (filter.onlyNew && run.getPreviousRun() == null) {
      throw new UserErrorException("The filter `new` requires a run that has a `previous_run`.");
    }
  }

  private RequestRejectedException createExpiredError() {
    return RequestRejectedException.ofNotFound("Run " + run.getId() + " has just expired.");
  }
}
