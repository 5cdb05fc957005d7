package io.tieout.engine.incremental;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;

/**
 * Encodes ascending key ids and their row counts as pages. Consecutive ids with equal counts form
 * one run, so a dense integer key takes a few bytes in all.
 */
final class CountPageWriter {
  /**
   * Receives the ids from {@code firstId} to {@code lastId}, each of which has {@code rowCount}
   * rows.
   */
  interface RunConsumer {
    void accept(long firstId, long lastId, long rowCount);
  }

  /** Receives a finished page, and the first id in it. */
  interface PageConsumer {
    void accept(long firstId, byte[] page);
  }

  /** Three varints. */
  static final int MAX_RUN_BYTES = 30;

  private final int fillBytes;
  private final PageConsumer pages;
  private final ByteSink page = new ByteSink();
  private long pageFirstId;
  private long writtenLastId;
  private long firstId;
  private long lastId;
  private long rowCount;

  /** A page ends with the run that takes it to {@code fillBytes}. */
  CountPageWriter(int fillBytes, PageConsumer pages) {
    this.fillBytes = fillBytes;
    this.pages = pages;
  }

  void addRun(long newFirstId, long newLastId, long newRowCount) {
    if (newRowCount == 0) {
      return;
    }
    if (newRowCount != rowCount || newFirstId != lastId + 1) {
      writeRun();
      firstId = newFirstId;
      rowCount = newRowCount;
    }
    lastId = newLastId;
  }

  void finish() {
    writeRun();
    finishPage();
  }

  /** Differences wrap around, so they are right as unsigned numbers. */
  private void writeRun() {
    if (rowCount == 0) {
      return;
    }
    if (page.size() == 0) {
      pageFirstId = firstId;
      writtenLastId = 0;
    }
    page.putVarint(firstId - writtenLastId)
        .putVarint((lastId - firstId) << 1 | (rowCount == 1 ? 0 : 1));
    if (rowCount != 1) {
      page.putVarint(rowCount);
    }
    writtenLastId = lastId;
    rowCount = 0;
    if (page.size() >= fillBytes) {
      finishPage();
    }
  }

  private void finishPage() {
    if (page.size() > 0) {
      pages.accept(pageFirstId, page.toArray());
      page.truncate(0);
    }
  }

  static void readRuns(byte[] page, RunConsumer runs) {
    long lastId = 0;
    for (ByteSource source = new ByteSource(page); source.hasMore(); ) {
      long firstId = lastId + source.getVarint();
      long lengthAndFlag = source.getVarint();
      lastId = firstId + (lengthAndFlag >>> 1);
      runs.accept(firstId, lastId, (lengthAndFlag & 1) == 0 ? 1 : source.getVarint());
    }
  }
}
