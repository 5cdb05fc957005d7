package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.FileTables;
import io.tieout.connectors.dialect.RowSelection;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.cell.FileColumn;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.value.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The files that one session has open. A table's schema is its file's name. */
final class OpenFiles implements FileTables {
  private final Connection connection;
  private final FileSelector selector;
  private final FileSessions sessions;
  private FileSessions.@Nullable Lease lease;
  private volatile boolean cancelled;

  OpenFiles(Connection connection, FileSelector selector, FileSessions sessions) {
    this.connection = connection;
    this.selector = selector;
    this.sessions = sessions;
  }

  @Override
  public void open(DatasetQuery query) throws SQLException {
    releaseLease();
    lease = sessions.acquireLease(query);
    getWorkspace().open(selector, this::checkCancelled);
    connection.setSchema(getWorkspace().schema);
  }

  @Override
  public Optional<TableName> findTable(String name) {
    return getWorkspace()
        .findCopy(FileSelector.unquote(name))
        .map(copy -> new TableName(copy.table.name, copy.name));
  }

  @Override
  public List<Column> getColumns(TableName table) {
    return getCopy(table).columns;
  }

  @Override
  public String getVersion() {
    return getWorkspace().getVersion();
  }

  List<InferredSetting> listInferred() {
    return getWorkspace().getCopies().stream()
        .flatMap(copy -> copy.schema.inferred.stream())
        .collect(toList());
  }

  @Override
  public long getEndAddress(TableName name) {
    FileTable table = getCopy(name).table;
    return table.isSplittable() ? table.endAddress : 0;
  }

  @Override
  public void readRows(
      TableName name, long from, long to, RowSelection selection, Predicate<Row> rows) {
    getCopy(name).scanner.readRows(from, to, selection, rows::test);
  }

  /** Returns the file metadata of a result column. A file's text column keeps its formats. */
  FileColumn describeColumn(String label) {
    return getWorkspace().getCopies().stream()
        .flatMap(copy -> copy.columns.stream())
        .filter(column -> column.name.equalsIgnoreCase(label) && !FileTables.hasRawColumn(column))
        .findFirst()
        .map(column -> column.file)
        .orElseGet(
            () ->
                FileColumn.ofStandard(
                    getVersion(),
                    getWorkspace().getCopies().stream().anyMatch(copy -> copy.table.hasCells())));
  }

  long getMaxRowCount() {
    return getWorkspace().getCopies().stream()
        .mapToLong(copy -> copy.table.estimateRowCount())
        .max()
        .orElse(0);
  }

  void loadRows() throws SQLException {
    getWorkspace().loadRows(this::checkCancelled);
  }

  /** The session is not used again. */
  void cancel() {
    cancelled = true;
  }

  void releaseLease() {
    if (lease != null) {
      sessions.releaseLease(lease);
      lease = null;
    }
  }

  private void checkCancelled() {
    if (cancelled) {
      throw new CancellationException();
    }
  }

  private H2TableCopy getCopy(TableName table) {
    return getWorkspace().findCopy(table.schema).orElseThrow();
  }

  private DatasetWorkspace getWorkspace() {
    return requireNonNull(lease).workspace;
  }
}
