package io.tieout.engine.incremental;

import static java.util.stream.Collectors.joining;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.incremental.ChangeBatch;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.incremental.ChangeRequest;
import io.tieout.core.incremental.TableDelta;
import io.tieout.core.incremental.WatchedTable;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.ChangeReply;
import io.tieout.protocol.ChangeTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** One run's use of one {@link ChangeFeed}: the tables that it watches, and then their changes. */
final class FeedReader {
  final ChangeFeed feed;
  private final List<WatchedTable> tables = new ArrayList<>();
  private ChangeBatch batch = ChangeBatch.ofUnavailable("The log was not read.");

  /** Some of a reader's tables. */
  final class Watch {
    private final int firstIndex;
    final List<WatchedTable> watched;

    private Watch(int firstIndex, List<WatchedTable> watched) {
      this.firstIndex = firstIndex;
      this.watched = watched;
    }

    FeedReader getReader() {
      return FeedReader.this;
    }

    /** Empty if the log could not be read. */
    List<TableDelta> getDeltas() {
      return batch.tables.isEmpty()
          ? List.of()
          : batch.tables.subList(firstIndex, firstIndex + watched.size());
    }

    /** Why the changes to these tables are not known. */
    Optional<String> findGap() {
      return Stream.concat(Stream.of(batch.gap), getDeltas().stream().map(delta -> delta.gap))
          .filter(Objects::nonNull)
          .findFirst();
    }

    String getFingerprint() {
      return getDeltas().stream().map(delta -> delta.fingerprint).collect(joining(" "));
    }
  }

  FeedReader(ChangeFeed feed) {
    this.feed = feed;
  }

  synchronized Watch addTables(List<WatchedTable> added) {
    Watch watch = new Watch(tables.size(), added);
    tables.addAll(added);
    return watch;
  }

  boolean hasTables() {
    return !tables.isEmpty();
  }

  ChangeBatch getBatch() {
    return batch;
  }

  boolean hasPosition() {
    return !batch.position.isEmpty();
  }

  /** A log that cannot be read makes the run a full one. It does not fail it. */
  void readChanges(WorkerClient client, String position, boolean mayRestart) {
    ChangeRequest request = new ChangeRequest(feed, position, mayRestart, tables);
    try {
      batch =
          client.requestWithRetries(
                  id -> new ChangeTask.ReadChanges(id, request), ChangeReply.ChangesRead.class)
              .batch;
    } catch (UserErrorException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      String reason = e.toFailure().message;
      batch = ChangeBatch.ofUnavailable(reason);
      if (mayRestart && !position.isEmpty()) {
        // Decoding may fail on one record at every attempt, so the feed starts again after it.

        readChanges(client, "", true);
        batch =
            new ChangeBatch(
                batch.position, reason, batch.tables, batch.needsConfirmation, batch.warning);
      }
    }
  }

  List<String> describeSetup(WorkerClient client) {
    ChangeRequest request = new ChangeRequest(feed, "", false, tables);
    return client.request(
            id -> new ChangeTask.ExplainFeed(id, request), ChangeReply.FeedDescribed.class)
        .lines;
  }
}
