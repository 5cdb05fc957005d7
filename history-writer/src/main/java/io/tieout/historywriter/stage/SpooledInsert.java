package io.tieout.historywriter.stage;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.bytes.Chunker;
import io.tieout.core.bytes.Spool;
import io.tieout.core.plan.Column;
import io.tieout.core.value.Row;
import java.sql.SQLException;
import java.util.List;

/** Buffers rows for a bulk load, because a connection cannot write while it streams a result. */
public final class SpooledInsert implements AutoCloseable {
  private final Spool spool = new Spool();
  private final Chunker chunker = new Chunker(spool::add);

  public void add(Row row) {
    chunker.next().putSized(row.toArray());
  }

  /** Inserts the rows, whose cells are those of {@code columnNames}, and returns their count. */
  public long insertInto(TableName table, List<String> columnNames, TargetSession db)
      throws SQLException {
    List<Column> columns =
        db.session.describeQuery(
            columnNames.stream()
                .map(db::quote)
                .collect(joining(", ", "select ", " from " + db.quoteTable(table))));
    spool.add(chunker.drain());
    long rowCount = 0;
    Row row = new Row();
    for (byte[] chunk : spool) {
      if (chunk.length == 0) {
        continue;
      }
      TargetSession.BulkLoad load = db.openBulkLoad(table, columns);
      for (ByteSource source = new ByteSource(chunk); source.hasMore(); rowCount++) {
        row.load(source.getSized());
        for (int cell = 0; cell < row.getCellCount(); cell++) {
          load.add(row, cell);
        }
      }
      load.finish();
    }
    return rowCount;
  }

  @Override
  public void close() {
    spool.close();
  }
}
