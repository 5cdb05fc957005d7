package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;

import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.ToLongFunction;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The logical type of a Parquet leaf, with the decoder of its values. */
final class ParquetType {
  /** Adds the reader's next value. */
  interface Decoder {
    void decode(ValuesReader reader, Row row);
  }

  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_MICRO = 1000;
  private static final int UNSIGNED_LONG_DIGITS = 20;

  final Column column;
  final Decoder decoder;

  ParquetType(SchemaElement element) {
    // The logical type has replaced the converted type, but older writers set only that.
    org.apache.parquet.format.LogicalType logical = element.logicalType;
    String annotation =
        logical != null && logical.getSetField() != null
            ? logical.getSetField().name()
            : element.converted_type == null ? "" : element.converted_type.name();
    Column base =
        Column.ofDeclared(element.name, LogicalType.BINARY, 0)
            .withTypeName(
                (annotation.isEmpty() ? element.type.name() : annotation).toLowerCase(Locale.ROOT));
    ToLongFunction<ValuesReader> integer =
        element.type == Type.INT32 ? ValuesReader::readInteger : ValuesReader::readLong;
    boolean isInteger = element.type == Type.INT32 || element.type == Type.INT64;
    if (annotation.equals("DECIMAL")) {
      int scale = logical == null ? element.scale : logical.getDECIMAL().scale;
      column =
          base.withType(
              LogicalType.DECIMAL,
              logical == null ? element.precision : logical.getDECIMAL().precision,
              scale);
      decoder =
          isInteger
              ? (reader, row) -> row.addDecimal(integer.applyAsLong(reader), scale)
              : (reader, row) ->
                  row.addDecimal(
                      new BigDecimal(new BigInteger(reader.readBytes().getBytesUnsafe()), scale));
    } else if (annotation.equals("DATE")) {
      column = base.withType(LogicalType.DATE, 0, null);
      decoder = (reader, row) -> row.addTimestamp(reader.readInteger() * SECONDS_PER_DAY, 0);
    } else if (annotation.startsWith("TIMESTAMP")) {
      int digits = countDigits(annotation, logical == null ? null : logical.getTIMESTAMP().unit);
      long perSecond = BigInteger.TEN.pow(digits).longValue();
      column =
          base.withType(
              logical == null || logical.getTIMESTAMP().isAdjustedToUTC
                  ? LogicalType.INSTANT
                  : LogicalType.TIMESTAMP,
              0,
              digits);
      decoder = (reader, row) -> addTimestamp(reader.readLong(), perSecond, row);
    } else if (annotation.startsWith("TIME")) {
      int digits = countDigits(annotation, logical == null ? null : logical.getTIME().unit);
      long nanosPerUnit = NANOS_PER_SECOND / BigInteger.TEN.pow(digits).longValue();
      column = base.withType(LogicalType.TIME, 0, digits);
      decoder = (reader, row) -> row.addTime(integer.applyAsLong(reader) * nanosPerUnit);
    } else if (isInteger
        && (annotation.startsWith("UINT")
            || (annotation.equals("INTEGER") && !requireNonNull(logical).getINTEGER().isSigned))) {
      boolean isLong = element.type == Type.INT64;
      column =
          base.withType(
              isLong ? LogicalType.DECIMAL : LogicalType.INTEGER,
              isLong ? UNSIGNED_LONG_DIGITS : Column.BIGINT_DIGITS,
              0);
      decoder =
          isLong
              ? (reader, row) ->
                  row.addDecimal(new BigDecimal(Long.toUnsignedString(reader.readLong())))
              : (reader, row) -> row.addInteger(Integer.toUnsignedLong(reader.readInteger()));
    } else if (isInteger) {
      column =
          base.withType(
              LogicalType.INTEGER,
              element.type == Type.INT32 ? Column.INT_DIGITS : Column.BIGINT_DIGITS,
              0);
      decoder = (reader, row) -> row.addInteger(integer.applyAsLong(reader));
    } else if (isFloat16(element)) {
      column = base.withType(LogicalType.REAL, 0, null).withTypeName("float16");
      decoder = ParquetType::decodeFloat16;
    } else {
      LogicalType kind = getKind(element.type, annotation);
      column = base.withType(kind, 0, kind == LogicalType.TIMESTAMP ? 9 : null);
      decoder = getDecoder(kind);
    }
  }

  private static LogicalType getKind(Type physical, String annotation) {
    switch (physical) {
      case BOOLEAN:
        return LogicalType.BOOLEAN;
      case FLOAT:
        return LogicalType.REAL;
      case DOUBLE:
        return LogicalType.DOUBLE;
      case INT96:
        return LogicalType.TIMESTAMP;
      default:
        if (List.of("STRING", "UTF8", "ENUM").contains(annotation)) {
          return LogicalType.TEXT;
        }
        return List.of("JSON", "UUID").contains(annotation)
            ? LogicalType.valueOf(annotation)
            : LogicalType.BINARY;
    }
  }

  private static Decoder getDecoder(LogicalType kind) {
    switch (kind) {
      case BOOLEAN:
        return (reader, row) -> row.addInteger(reader.readBoolean() ? 1 : 0);
      case REAL:
        return (reader, row) -> row.addReal(reader.readFloat());
      case DOUBLE:
        return (reader, row) -> row.addDouble(reader.readDouble());
      case TIMESTAMP:
        return ParquetType::decodeInt96;
      case UUID:
        return (reader, row) -> {
          ByteBuffer bytes = reader.readBytes().toByteBuffer().order(ByteOrder.BIG_ENDIAN);
          row.addText(new UUID(bytes.getLong(), bytes.getLong()).toString());
        };
      default:
        return (reader, row) -> {
          ByteBuffer bytes = reader.readBytes().toByteBuffer();
          if (kind == LogicalType.BINARY) {
            row.addBinary(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
          } else {
            row.addText(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
          }
        };
    }
  }

  /**
   * The library predates FLOAT16, so it reads that annotation as an empty union. No other such
   * annotation applies to two bytes.
   */
  private static boolean isFloat16(SchemaElement element) {
    return element.type == Type.FIXED_LEN_BYTE_ARRAY
        && element.type_length == Short.BYTES
        && element.logicalType != null
        && element.logicalType.getSetField() == null;
  }

  /** IEEE 754 binary16: a sign, 5 exponent bits and 10 fraction bits. A float holds it exactly. */
  private static void decodeFloat16(ValuesReader reader, Row row) {
    short bits = reader.readBytes().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN).getShort();
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    float magnitude;
    if (exponent == 0x1f) {
      magnitude = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else if (exponent == 0) {
      magnitude = Math.scalb((float) fraction, -24);
    } else {
      magnitude = Math.scalb((float) (0x400 | fraction), exponent - 25);
    }
    row.addReal(bits < 0 ? -magnitude : magnitude);
  }

  /** The nanosecond of the day, then the Julian day. */
  private static void decodeInt96(ValuesReader reader, Row row) {
    ByteBuffer bytes = reader.readBytes().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    long nanos = bytes.getLong();
    // Spark computes in microseconds that wrap around, so the same arithmetic undoes that.
    long micros =
        (bytes.getInt() - JULIAN_DAY_OF_EPOCH) * SECONDS_PER_DAY * MICROS_PER_SECOND
            + Math.floorDiv(nanos, NANOS_PER_MICRO);
    row.addTimestamp(
        Math.floorDiv(micros, MICROS_PER_SECOND),
        (int)
            (Math.floorMod(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO
                + Math.floorMod(nanos, NANOS_PER_MICRO)));
  }

  private static void addTimestamp(long units, long unitsPerSecond, Row row) {
    row.addTimestamp(
        Math.floorDiv(units, unitsPerSecond),
        (int) (Math.floorMod(units, unitsPerSecond) * (NANOS_PER_SECOND / unitsPerSecond)));
  }

  /** The fractional digits of a time's unit. */
  private static int countDigits(String annotation, @Nullable TimeUnit unit) {
    String name = unit == null ? annotation : unit.getSetField().name();
    return name.endsWith("MILLIS") ? 3 : name.endsWith("MICROS") ? 6 : 9;
  }
}
