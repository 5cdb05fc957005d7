package io.tieout.coordinator.persistence;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Encodes a difference as search terms, so that every filter is a byte search that the database can
 * also run. A {@code U} of the key (EU, NULL) in column 3 is
 *
 * <pre>START U  KEY 0 VALUE EU END  KEY 1 END  CHANGED 3 END</pre>
 *
 * The markers are bytes that UTF-8 never uses, so no value can contain one. A key's VALUE is its
 * normalized form; a second VALUE holds the original form if that differs.
 */
final class DifferenceIndexEncoder {
  /** Each difference's terms start with it. */
  static final byte START = (byte) 0xFF;

  private static final byte KEY = (byte) 0xFE;
  private static final byte VALUE = (byte) 0xFD;
  private static final byte CHANGED = (byte) 0xFC;
  private static final byte END = (byte) 0xFB;

  private final byte[][] changed;

  DifferenceIndexEncoder(ResultHeader header) {
    changed =
        IntStream.range(0, header.columns.size())
            .mapToObj(DifferenceIndexEncoder::encodeChanged)
            .toArray(byte[][]::new);
  }

  /** Appends a difference's terms. */
  void write(Difference row, ByteSink out) {
    encodeFlag(row.op, out);
    for (int index = 0; index < row.key.size(); index++) {
      String compared = row.comparedKey.get(index);
      String original = row.key.get(index);
      encodeKey(index, compared, out);
      if (original != null && !original.equals(compared)) {
        encodeValue(original, out).putByte(END);
      }
    }

    for (int column : row.changed) {
      out.putRaw(changed[column]);
    }
  }

  static byte[] encodeFlag(Difference.Op op) {
    return encodeFlag(op, new ByteSink()).toArray();
  }

  static byte[] encodeChanged(int column) {
    return new ByteSink().putByte(CHANGED).putText(Integer.toString(column)).putByte(END).toArray();
  }

  static byte[] encodeKey(int index, @Nullable String value) {
    return encodeKey(index, value, new ByteSink()).toArray();
  }

  /** The term that matches {@code value} in any key column. */
  static byte[] encodeAnyKey(String value) {
    return encodeValue(value, new ByteSink()).putByte(END).toArray();
  }

  /** The term that matches a prefix in any key column. */
  static byte[] encodeKeyPrefix(String prefix) {
    return encodeValue(prefix, new ByteSink()).toArray();
  }

  private static ByteSink encodeFlag(Difference.Op op, ByteSink out) {
    return out.putByte(START).putByte(op.name().charAt(0));
  }

  private static ByteSink encodeKey(int index, @Nullable String value, ByteSink out) {
    out.putByte(KEY).putText(Integer.toString(index));
    return (value == null ? out : encodeValue(value, out)).putByte(END);
  }

  private static ByteSink encodeValue(String value, ByteSink out) {
    return out.putByte(VALUE).putText(value);
  }
}
