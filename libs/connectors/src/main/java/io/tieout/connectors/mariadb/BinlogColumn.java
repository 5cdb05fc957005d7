package io.tieout.connectors.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.equality.TextParser;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A column's declaration, which the binary log lacks, and the conversion of its logged values. */
final class BinlogColumn {
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
  private static final Set<String> OTHER_TYPES =
      Set.of("decimal", "binary", "varbinary", "date", "datetime", "timestamp", "uuid");
  private static final int UUID_BYTES = 16;

  final String name;

  /** From 0. */
  final int position;

  /** Null unless the column is computed when it is read. */
  final @Nullable String virtualSql;

  final boolean hasLegacyTimeFormat;
  private final String type;
  private final boolean isUnsigned;
  private final @Nullable Charset charset;
  private final long byteLength;

  BinlogColumn(ResultSet row) throws SQLException {
    name = row.getString(1);
    position = row.getInt(2) - 1;
    type = row.getString(3).toLowerCase(Locale.ROOT);
    isUnsigned = row.getString(4).contains("unsigned");
    hasLegacyTimeFormat = row.getString(4).contains("mariadb-5.3");
    charset = findCharset(String.valueOf(row.getString(5)));
    byteLength = row.getLong(6);
    virtualSql = String.valueOf(row.getString(7)).contains("VIRTUAL") ? row.getString(8) : null;
  }

  private static @Nullable Charset findCharset(String name) {
    if (name.startsWith("utf8") || name.equals("ascii")) {
      return name.equals("ascii") ? StandardCharsets.US_ASCII : UTF_8;
    }
    return name.equals("latin1") ? Charset.forName("windows-1252") : null;
  }

  boolean isDecodable() {
    boolean isText = (type.equals("char") || type.equals("varchar")) && charset != null;
    return virtualSql == null
        && (isText || INTEGER_BITS.containsKey(type) || OTHER_TYPES.contains(type));
  }

  /**
   * Converts a cell of {@link BinlogRowReader} to the value that a scan returns; null if that is
   * unknown.
   */
  @Nullable Value toValue(@Nullable Serializable cell) {
    if (cell == null) {
      return Value.NULL;
    }
    if (cell instanceof BigDecimal) {
      return new Value.DecimalValue((BigDecimal) cell);
    }
    Integer bits = INTEGER_BITS.get(type);
    if (bits != null && cell instanceof Number) {
      // The log gives an unsigned number as signed.
      BigInteger number = BigInteger.valueOf(((Number) cell).longValue());
      return new Value.DecimalValue(
          new BigDecimal(
              isUnsigned && number.signum() < 0
                  ? number.add(BigInteger.ONE.shiftLeft(bits))
                  : number));
    }
    if (cell instanceof LocalDateTime) {
      return new Value.TimestampValue((LocalDateTime) cell);
    }
    return cell instanceof byte[] ? decodeBytes((byte[]) cell) : null;
  }

  /** The log drops the trailing zero bytes of a fixed-length value. */
  private @Nullable Value decodeBytes(byte[] bytes) {
    if (type.equals("uuid")) {
      return TextParser.parse(
          Value.BinaryValue.toHex(Arrays.copyOf(bytes, UUID_BYTES)), LogicalType.UUID);
    }
    if (charset == null) {
      return new Value.BinaryValue(
          type.equals("binary") ? Arrays.copyOf(bytes, (int) byteLength) : bytes);
    }
    String text = new String(bytes, charset);
    if (text.indexOf('\uFFFD') >= 0) {
      return null;
    }
    return new Value.TextValue(type.equals("char") ? text.replaceFirst(" +\\z", "") : text);
  }
}
