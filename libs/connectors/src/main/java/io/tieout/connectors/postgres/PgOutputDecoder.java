package io.tieout.connectors.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.DeltaCollector;
import io.tieout.core.equality.TextParser;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Decodes version 1 of the pgoutput protocol, and collects the keys of the transactions that commit
 * in a range of WAL.
 */
final class PgOutputDecoder {
  private final DeltaCollector deltas;
  private final Map<Long, List<DeltaCollector.TableCollector>> collectorsByOid;
  private final Map<Long, List<String>> columnsByOid = new HashMap<>();
  private final long startOffset;
  private final long endOffset;
  private final IntPredicate isVisible;
  private long visibleOffset;
  private long commitOffset;
  private int transactionId;

  /**
   * {@code isVisible} tests a transaction id against a snapshot that was taken before the decoding.
   */
  PgOutputDecoder(
      DeltaCollector deltas,
      Map<Long, List<DeltaCollector.TableCollector>> collectorsByOid,
      long startOffset,
      long endOffset,
      IntPredicate isVisible) {
    this.deltas = deltas;
    this.collectorsByOid = collectorsByOid;
    this.startOffset = startOffset;
    this.endOffset = endOffset;
    this.isVisible = isVisible;
    this.visibleOffset = endOffset;
  }

  /**
   * The offset before which every decoded transaction is visible. A commit that waits for a
   * synchronous standby is in the WAL before other sessions see it, so the next run must receive it
   * again.
   */
  long getVisibleOffset() {
    return visibleOffset;
  }

  void decodeMessage(byte[] bytes) {
    ByteBuffer message = ByteBuffer.wrap(bytes);
    byte type = message.get();
    if (type == 'B') {
      commitOffset = message.getLong();
      transactionId = message.getInt(message.position() + Long.BYTES);
    } else if (type == 'R') {
      decodeRelation(message);
    } else if (commitOffset >= startOffset && commitOffset < endOffset) {
      if (type == 'I' || type == 'U' || type == 'D') {
        decodeChange(message);
      } else if (type == 'T') {
        decodeTruncate(message);
      } else if (type == 'C' && deltas.endTransaction() && !isVisible.test(transactionId)) {
        visibleOffset = Math.min(visibleOffset, commitOffset);
      }
    }
  }

  private void decodeRelation(ByteBuffer message) {
    long oid = readOid(message);
    readName(message);
    readName(message);
    message.get();
    List<String> columns = new ArrayList<>();
    for (int remaining = message.getShort(); remaining > 0; remaining--) {
      message.get();
      columns.add(readName(message));
      message.getLong();
    }
    columnsByOid.put(oid, columns);
  }

  private void decodeTruncate(ByteBuffer message) {
    int relationCount = message.getInt();
    message.get();
    for (int index = 0; index < relationCount; index++) {
      for (DeltaCollector.TableCollector collector :
          collectorsByOid.getOrDefault(readOid(message), List.of())) {
        collector.markWritten();
        collector.addGap("`" + collector.table.name + "` was truncated.");
      }
    }
  }

  /**
   * An update has an old tuple, before its new one, only if the key changed or the identity is the
   * whole row.
   */
  private void decodeChange(ByteBuffer message) {
    long oid = readOid(message);
    for (DeltaCollector.TableCollector collector : collectorsByOid.getOrDefault(oid, List.of())) {
      if (collector.markWritten()) {
        List<Column> keyColumns = collector.table.keyColumns;
        List<Value> key = new ArrayList<>(Collections.nCopies(keyColumns.size(), null));
        for (ByteBuffer tuples = message.duplicate(); tuples.hasRemaining(); ) {
          readTuple(tuples, requireNonNull(columnsByOid.get(oid)), keyColumns, key);
          collector.addKey(key);
        }
      }
    }
  }

  /**
   * An unchanged TOAST value is not sent, so its cell of {@code key} keeps the old tuple's value.
   */
  private static void readTuple(
      ByteBuffer tuple, List<String> names, List<Column> keyColumns, List<Value> key) {
    tuple.get();
    int columnCount = tuple.getShort();
    for (int column = 0; column < columnCount; column++) {
      byte format = tuple.get();
      int length = format == 't' ? tuple.getInt() : 0;
      for (int cell = 0; cell < keyColumns.size() && format != 'u'; cell++) {
        if (keyColumns.get(cell).name.equals(names.get(column))) {
          key.set(
              cell,
              format == 'n'
                  ? Value.NULL
                  : parseValue(readText(tuple, tuple.position(), length), keyColumns.get(cell)));
        }
      }
      tuple.position(tuple.position() + length);
    }
  }

  private static Value parseValue(String text, Column column) {
    if (column.kind == LogicalType.BINARY) {
      return new Value.BinaryValue(TextParser.parseHex(text.substring("\\x".length())));
    }
    return TextParser.parse(
        column.typeName.equals("bpchar") ? text.replaceFirst(" +\\z", "") : text, column.kind);
  }

  private static long readOid(ByteBuffer message) {
    return Integer.toUnsignedLong(message.getInt());
  }

  private static String readName(ByteBuffer message) {
    int start = message.position();
    int length = 0;
    while (message.get() != 0) {
      length++;
    }
    return readText(message, start, length);
  }

  private static String readText(ByteBuffer buffer, int offset, int length) {
    return new String(buffer.array(), buffer.arrayOffset() + offset, length, UTF_8);
  }
}
