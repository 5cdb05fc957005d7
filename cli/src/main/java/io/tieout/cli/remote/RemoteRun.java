package io.tieout.cli.remote;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.cli.report.ReportListener;
import io.tieout.core.error.Failure;
import io.tieout.core.error.InternalErrorException;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.DifferenceLines;
import io.tieout.core.result.JsonLine;
import io.tieout.core.result.ResultJson;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import io.tieout.engine.dispatch.Interrupts;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Runs a job through a coordinator's API. A comparison's differences are fetched as its partitions
 * finish; any other run's once it has ended.
 */
public final class RemoteRun {
  private static final Duration SUBMIT_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration RETRY_TIMEOUT = Duration.ofMinutes(5);
  private static final int PAGE_SIZE = 10_000;

  private final ApiClient server;

  public RemoteRun(ApiClient server) {
    this.server = server;
  }

  /**
   * Returns the run's summary or throws its failure, as a run in this process does. Interrupting
   * the thread cancels the run.
   */
  public RunSummary run(RunRequest request, ReportListener listener) {
    try {
      submit(request);
      return fetchResult(request.id, listener);
    } catch (InterruptedException e) {
      String outcome = cancel(request.id);
      Thread.currentThread().interrupt();
      throw new TransientException("Run " + request.id + " " + outcome, e);
    }
  }

  /** Submits a run and does not wait for it. */
  public void start(RunRequest request) {
    try {
      submit(request);
    } catch (InterruptedException e) {
      throw Interrupts.toCancellation();
    }
  }

  /** The same as {@link #run} for a run that was submitted before, which it never cancels. */
  public RunSummary watch(String id, ReportListener listener) {
    try {
      return fetchResult(ApiClient.encode(id), listener);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TransientException("Stopped waiting for run " + id + ".", e);
    }
  }

  private void submit(RunRequest request) throws InterruptedException {
    server.callWithRetry(SUBMIT_TIMEOUT, () -> server.post(request.path, request.body));
  }

  private JsonNode awaitFinish(String id, ReportListener listener, DifferenceFeed feed)
      throws InterruptedException {
    while (true) {
      JsonNode run = callWithRetry(id, () -> server.get("runs/" + id + "?wait=1"));
      switch (run.path("status").asText()) {
        case "QUEUED":
        case "RUNNING":
          if (run.has("progress")) {
            listener.onProgress(ResultJson.read(run.toString()).readProgress());
          }
          if (run.has("header")) {
            fetchPartialResult(id, run, feed);
          }
          break;
        case "FINISHED":
          return run;
        case "FAILED":
          // A suite has the results of the tables that did not fail.
          if (run.has("suite")) {
            return run;
          }
          throw ApiClient.toException(run.required("failure"));
        case "CANCELLED":
          throw new UserErrorException("Run " + id + " was cancelled.");
        default:
          throw new UserErrorException(
              "The response from --server has no valid run `status`. Is it a Tieout coordinator?");
      }
    }
  }

  private void fetchPartialResult(String id, JsonNode run, DifferenceFeed feed)
      throws InterruptedException {
    int attempt = run.path("attempt").asInt();
    while (true) {
      String path =
          "runs/"
              + id
              + "/partial.jsonl?attempt="
              + attempt
              + "&after="
              + feed.selectAttempt(attempt);
      byte[] page = callWithRetry(id, () -> server.getLines(path));
      if (page.length == 0) {
        return;
      }
      feed.start(ResultJson.read(run.toString()).readHeader());
      feed.add(page);
    }
  }

  private RunSummary fetchResult(String id, ReportListener listener) throws InterruptedException {
    try (DifferenceFeed feed = new DifferenceFeed(id, listener)) {
      return fetchResult(id, listener, feed);
    }
  }

  /** Each page is read atomically, so a retry neither duplicates nor loses a difference. */
  private RunSummary fetchResult(String id, ReportListener listener, DifferenceFeed feed)
      throws InterruptedException {
    JsonNode ended = awaitFinish(id, listener, feed);
    JsonLine run = ResultJson.read(ended.toString());
    RunSummary summary = run.readRunSummary();
    SuiteSummary suite = summary.findSuite().orElse(null);
    if (suite != null) {
      long offset = 0;
      for (TableResult table : suite.tables) {
        if (table.header != null) {
          listener.onStart(table.header);
          fetchDifferences(id, offset, offset + table.countListed(), listener::onJsonLines);
          offset += table.countListed();
        }
      }
      return summary;
    }
    if (!summary.isComparison() && summary.countListed() == 0) {
      return summary;
    }
    feed.start(run.readHeader());
    fetchDifferences(
        id, feed.selectAttempt(ended.path("attempt").asInt()), summary.countListed(), feed::add);
    feed.requireNoneWithdrawn();
    return summary;
  }

  /** Fetches the numbers in ({@code offset}, {@code totalCount}], one page ahead of the output. */
  private void fetchDifferences(String id, long offset, long totalCount, Consumer<byte[]> pages)
      throws InterruptedException {
    ExecutorService fetcher = Executors.newSingleThreadExecutor();
    try {
      Future<byte[]> nextPage = fetcher.submit(() -> fetchPage(id, offset, totalCount));
      for (long fetchedCount = offset; fetchedCount < totalCount; ) {
        byte[] page = nextPage.get();
        fetchedCount += DifferenceLines.countLines(page);
        long after = fetchedCount;
        nextPage = fetcher.submit(() -> fetchPage(id, after, totalCount));
        pages.accept(page);
      }
    } catch (ExecutionException e) {
      throw Failure.wrapThrowable(requireNonNull(e.getCause()));
    } finally {
      fetcher.shutdownNow();
    }
  }

  /** Empty after the last difference. */
  private byte[] fetchPage(String id, long after, long totalCount) throws InterruptedException {
    if (after >= totalCount) {
      return new byte[0];
    }
    byte[] page =
        callWithRetry(
            id,
            () ->
                server.getLines(
                    "runs/"
                        + id
                        + "/differences.jsonl?limit="
                        + Math.min(PAGE_SIZE, totalCount - after)
                        + "&after="
                        + after));
    if (page.length == 0) {
      throw new InternalErrorException(
          String.format(
              "Run %s has %s differences, but the server holds only %s.", id, totalCount, after));
    }
    return page;
  }

  private <T> T callWithRetry(String id, ApiClient.HttpCall<T> call) throws InterruptedException {
    try {
      return server.callWithRetry(RETRY_TIMEOUT, call);
    } catch (TransientException e) {
      throw new TransientException(
          e.getMessage()
              + " The run does not depend on this command: `tieout runs show "
              + id
              + "` gets its result.",
          e);
    }
  }

  private String cancel(String id) {
    try {
      String status = server.cancelRun(id).path("status").asText();
      return status.equals("CANCELLED")
          ? "was cancelled."
          : (status.equals("RUNNING") ? "is still being stopped" : "had already ended")
              + ": `tieout runs show "
              + id
              + "` prints its outcome.";
    } catch (IOException | InterruptedException | TieoutException e) {
      return "could not be cancelled, and may still be running.";
    }
  }
}
