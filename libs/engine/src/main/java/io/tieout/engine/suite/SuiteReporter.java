package io.tieout.engine.suite;

import io.tieout.core.result.Difference;
import io.tieout.core.result.DifferenceSpool;
import io.tieout.core.result.Progress;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.TableProgress;
import io.tieout.core.result.TableResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Passes the results of tables that are compared concurrently to a suite's listener, one whole
 * table at a time. A table that fails therefore lists no differences.
 */
public final class SuiteReporter {
  private final RunListener listener;
  private final Map<String, TableProgress> progressByTable = new LinkedHashMap<>();
  private final int tableCount;
  private final List<TableResult> results = new ArrayList<>();
  private long rowCount;

  /** Buffers the differences of one table. */
  public final class TableListener implements RunListener, AutoCloseable {
    private final DifferenceSpool differences = new DifferenceSpool();
    private final String name;
    private ResultHeader header = ResultHeader.NONE;
    private long tableRowCount;

    private TableListener(String name) {
      this.name = name;
    }

    public ResultHeader getHeader() {
      return header;
    }

    @Override
    public void onStart(ResultHeader tableHeader) {
      header = tableHeader;
    }

    @Override
    public void onProgress(Progress progress) {
      updateProgress(
          TableProgress.ofRunning(name, progress), Math.max(0, progress.rows - tableRowCount));
      tableRowCount = Math.max(tableRowCount, progress.rows);
    }

    @Override
    public void onDifferences(List<Difference> batch) {
      differences.add(batch);
    }

    /** Passes the buffered differences to the suite's listener, and then {@code result}. */
    public void reportResult(TableResult result) {
      synchronized (SuiteReporter.this) {
        if (result.header != null) {
          listener.onStart(result.header);
          differences.forEachBatch(listener::onDifferences);
        }
        reportTable(result);
      }
    }

    @Override
    public void close() {
      differences.close();
    }
  }

  /** Reports the {@code unpaired} tables at once. */
  public SuiteReporter(RunListener listener, List<TablePair> pairs, List<TableResult> unpaired) {
    this.listener = listener;
    this.tableCount = pairs.size() + unpaired.size();
    pairs.forEach(pair -> progressByTable.put(pair.name, TableProgress.ofWaiting(pair.name)));
    unpaired.forEach(this::reportTable);
  }

  public TableListener startTable(String name) {
    updateProgress(TableProgress.ofRunning(name, new Progress(0, 0, 0, 0)), 0);
    return new TableListener(name);
  }

  private synchronized void reportTable(TableResult result) {
    results.add(result);
    listener.onTableEnd(result);
    updateProgress(
        TableProgress.ofEnded(result.name, result.outcome, result.countDifferences()), 0);
  }

  /** In the order in which they were reported. */
  public synchronized List<TableResult> getResults() {
    return List.copyOf(results);
  }

  /** The suite's progress counts each table as one partition. */
  private synchronized void updateProgress(TableProgress table, long addedRows) {
    progressByTable.put(table.name, table);
    rowCount += addedRows;
    listener.onProgress(
        new Progress(
            rowCount, 0, results.size(), tableCount, List.copyOf(progressByTable.values())));
  }
}
