package io.tieout.core.load;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.error.InternalErrorException;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import io.tieout.core.value.ValueFormatter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Computes {@code key_hash} and {@code row_hash}, a stored format. Not thread-safe. */
public final class Md5 {
  /** The hex digits of a hash. */
  public static final int LENGTH = 32;

  private static final char SEPARATOR = '~';

  private final MessageDigest digest;

  /** Each value so far, with a separator after it. */
  private final ByteSink input = new ByteSink();

  public Md5() {
    try {
      digest = MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new InternalErrorException("The JVM does not provide the MD5 algorithm.");
    }
  }

  /** Hashes {@code values}, which are in output form, with null for NULL. */
  public String hashValues(List<String> values) {
    values.forEach(this::addValue);
    return finishHash();
  }

  /** Adds a value in output form, or null for NULL, to the next hash. */
  public void addValue(@Nullable String value) {
    input
        .putText(value == null ? "\\N" : value.replace("\\", "\\\\").replace("~", "\\~"))
        .putByte(SEPARATOR);
  }

  /** Like {@link #addValue}, but usually without decoding the cell. */
  public void addCell(Row row, int cell, LogicalType kind) {
    int start = input.size();
    if (!row.isNull(cell)) {
      ValueFormatter.write(new ByteSource(row.array(), row.getOffset(cell)), kind, input);
      if (isPlainAscii(start)) {
        input.putByte(SEPARATOR);
        return;
      }
      input.truncate(start);
    }
    addValue(row.render(cell, kind));
  }

  /** Returns the hash of the values that were added since the last one. */
  public String finishHash() {
    digest.update(input.array(), 0, Math.max(0, input.size() - 1));
    input.truncate(0);
    return Value.BinaryValue.toHex(digest.digest());
  }

  /** Other text needs escapes, or may be invalid UTF-8, which decoding replaces. */
  private boolean isPlainAscii(int start) {
    byte[] bytes = input.array();
    for (int index = start; index < input.size(); index++) {
      if (bytes[index] < 0 || bytes[index] == SEPARATOR || bytes[index] == '\\') {
        return false;
      }
    }
    return true;
  }
}
