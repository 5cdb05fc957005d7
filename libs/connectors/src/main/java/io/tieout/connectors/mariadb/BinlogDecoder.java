package io.tieout.connectors.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.DeltaCollector;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.plan.Column;
import io.tieout.core.value.Value;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Collects the changed keys of some tables from the events of a binary log. */
final class BinlogDecoder {
  private static final int QUERY = 2;
  private static final int XID = 16;
  private static final int TABLE_MAP = 19;
  private static final int WRITE_ROWS_V1 = 23;
  private static final int WRITE_ROWS_V2 = 30;

  /** MySQL's partial JSON update, and MariaDB's compressed rows. */
  private static final Set<Integer> UNREADABLE_ROWS = Set.of(39, 166, 167, 168, 169, 170, 171);

  /**
   * Events that carry only positions, GTIDs, comments or the context of a statement that follows.
   */
  private static final Set<Integer> WITHOUT_CHANGES =
      Set.of(3, 4, 5, 13, 14, 15, 27, 28, 29, 33, 34, 35, 36, 37, 38, 160, 161, 162, 163, 164);

  /** In the order of their event types. */
  private enum RowOperation {
    INSERT,
    UPDATE,
    DELETE
  }

  private final DeltaCollector deltas;
  private final Map<DeltaCollector.TableCollector, BinlogTable> tables;
  private final Map<Long, TableMap> tableMaps = new HashMap<>();

  /** A TABLE_MAP event, which names the table of the rows events that follow it. */
  private static final class TableMap {
    final byte[] body;
    final String schema;
    final String name;
    final int columnsOffset;

    TableMap(byte[] body) {
      this.body = body;
      int schemaLength = body[8] & 0xff;
      int nameLength = body[10 + schemaLength] & 0xff;
      schema = new String(body, 9, schemaLength, UTF_8);
      name = new String(body, 11 + schemaLength, nameLength, UTF_8);
      columnsOffset = 12 + schemaLength + nameLength;
    }

    /** Ignores case, as the server may. */
    boolean matches(TableName table) {
      return name.equalsIgnoreCase(table.name) && schema.equalsIgnoreCase(table.schema);
    }
  }

  BinlogDecoder(DeltaCollector deltas, Map<DeltaCollector.TableCollector, BinlogTable> tables) {
    this.deltas = deltas;
    this.tables = tables;
  }

  /** {@code body} excludes the event's header and checksum. */
  void decodeEvent(int type, byte[] body) {
    if (type == TABLE_MAP) {
      tableMaps.put(readTableId(body), new TableMap(body));
    } else if (type == XID) {
      endTransaction();
    } else if (type == QUERY) {
      decodeStatement(body);
    } else if (type >= WRITE_ROWS_V1 && type < WRITE_ROWS_V1 + RowOperation.values().length) {
      decodeRows(body, RowOperation.values()[type - WRITE_ROWS_V1], false);
    } else if (type >= WRITE_ROWS_V2 && type < WRITE_ROWS_V2 + RowOperation.values().length) {
      decodeRows(body, RowOperation.values()[type - WRITE_ROWS_V2], true);
    } else if (UNREADABLE_ROWS.contains(type)) {
      TableMap map = requireNonNull(tableMaps.get(readTableId(body)));
      addGapIfAffected(
          map::matches, "The binary log has compressed or partial rows of `" + map.name + "`.");
    } else if (!WITHOUT_CHANGES.contains(type)) {
      deltas.addGapToAll(
          "The binary log has an event of type "
              + type
              + ", such as a compressed one, which does not list its rows.");
    }
  }

  private void endTransaction() {
    deltas.endTransaction();
    tableMaps.clear();
  }

  private static long readTableId(byte[] body) {
    return ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN).getLong() & 0xffff_ffff_ffffL;
  }

  private void decodeStatement(byte[] body) {
    int schemaLength = body[8] & 0xff;
    int schemaOffset =
        13 + Short.toUnsignedInt(ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN).getShort(11));
    int sqlOffset = schemaOffset + schemaLength + 1;
    BinlogStatement statement =
        new BinlogStatement(
            new String(body, schemaOffset, schemaLength, UTF_8),
            new String(body, sqlOffset, body.length - sqlOffset, UTF_8));
    if (statement.endsTransaction()) {
      endTransaction();
    } else if (statement.mayWriteAnyTable()) {
      deltas.addGapToAll(
          "The binary log has a write in statement format, or an XA commit, which does not list its rows.");
    } else {
      addGapIfAffected(
          statement::mayAlter, "The binary log has DDL or a TRUNCATE that names the table.");
    }
  }

  /** Adds a gap to each table that passes {@code test}, or that a table which does cascades to. */
  private void addGapIfAffected(Predicate<TableName> test, String reason) {
    tables.forEach(
        (collector, table) -> {
          if (test.test(table.name)
              || table.cascades.stream().anyMatch(cascade -> test.test(cascade.parent))) {
            collector.addGap(reason);
          }
        });
  }

  private void decodeRows(byte[] body, RowOperation operation, boolean hasExtraData) {
    TableMap map = requireNonNull(tableMaps.get(readTableId(body)));
    tables.forEach(
        (collector, table) -> {
          for (BinlogTable.Cascade cascade : table.cascades) {
            if (map.matches(cascade.parent)
                && (operation == RowOperation.DELETE
                    ? cascade.onDelete
                    : operation == RowOperation.UPDATE
                        && cascade.onUpdate
                        && mayChangeColumns(map, body, hasExtraData, cascade.parentPositions))) {
              collector.addGap(
                  "A change to `"
                      + map.name
                      + "` may have cascaded to `"
                      + table.name.name
                      + "`, which the binary log omits.");
            }
          }
          if (map.matches(table.name) && collector.markWritten()) {
            try {
              BinlogRowReader.ofTableMap(map.body, map.columnsOffset)
                  .readImages(
                      body,
                      hasExtraData,
                      operation == RowOperation.UPDATE,
                      createKeyReader(collector, table));
            } catch (IOException | RuntimeException e) {
              collector.addGap(
                  "The binary log has rows of `"
                      + table.name.name
                      + "` with a column type that cannot be decoded.");
            }
          }
        });
  }

  /**
   * Under {@code binlog_row_image = MINIMAL}, the image after an update has only the columns that
   * it set.
   */
  private static BinlogRowReader.ImageConsumer createKeyReader(
      DeltaCollector.TableCollector collector, BinlogTable table) {
    List<Column> keyColumns = collector.table.keyColumns;
    List<Value> key = new ArrayList<>(Collections.nCopies(keyColumns.size(), null));
    return (included, cells, isAfterUpdate) -> {
      for (int cell = 0; cell < keyColumns.size(); cell++) {
        BinlogColumn column = requireNonNull(table.columns.get(keyColumns.get(cell).name));
        if (included.get(column.position)) {
          key.set(cell, column.toValue(getCell(included, cells, column.position)));
        } else if (!isAfterUpdate) {
          key.set(cell, null);
        }
      }
      collector.addKey(key);
    };
  }

  /**
   * Whether the update in {@code body} may change a column at one of {@code positions}, or at
   * unknown ones if that is empty.
   */
  private static boolean mayChangeColumns(
      TableMap map, byte[] body, boolean hasExtraData, List<Integer> positions) {
    Map<Integer, Serializable> before = new HashMap<>();
    AtomicBoolean isChanged = new AtomicBoolean(positions.isEmpty());
    try {
      BinlogRowReader.ofTableMap(map.body, map.columnsOffset)
          .readImages(
              body,
              hasExtraData,
              true,
              (included, cells, isAfterUpdate) -> {
                for (int position : positions) {
                  if (included.get(position)) {
                    Serializable cell = getCell(included, cells, position);
                    if (!isAfterUpdate) {
                      before.put(position, cell);
                    } else if (!before.containsKey(position)
                        || !Objects.deepEquals(before.get(position), cell)) {
                      isChanged.set(true);
                    }
                  }
                }
              });
    } catch (IOException | RuntimeException undecodable) {
      return true;
    }
    return isChanged.get();
  }

  private static Serializable getCell(BitSet included, Serializable[] cells, int position) {
    return cells[included.get(0, position).cardinality()];
  }
}
