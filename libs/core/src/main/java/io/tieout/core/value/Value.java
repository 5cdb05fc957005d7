package io.tieout.core.value;

import io.tieout.core.bytes.ByteSink;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One cell as an object, for code that computes with values rather than copying them. */
public abstract class Value {
  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  public static final Value NULL =
      new Value() {
        @Override
        public void addTo(Row row) {
          row.addNull();
        }

        @Override
        public @Nullable String render(LogicalType kind) {
          return null;
        }

        @Override
        public boolean isNull() {
          return true;
        }
      };

  Value() {}

  public abstract void addTo(Row row);

  /** The output form of this value in a column of that kind; null for NULL. */
  public abstract @Nullable String render(LogicalType kind);

  public boolean isNull() {
    return false;
  }

  /** Returns the value as a decimal; null unless it is a finite number. */
  public @Nullable BigDecimal toDecimal() {
    return null;
  }

  /** With no exponent and no trailing zeros. */
  public static String toPlainString(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  /** Empty for NULL, NaN, an infinity, or non-numeric text. */
  public static Optional<BigDecimal> parsePlainNumber(@Nullable String value) {
    return value != null && PLAIN_NUMBER.matcher(value).matches()
        ? Optional.of(new BigDecimal(value))
        : Optional.empty();
  }

  /** An integer, a decimal or a boolean. */
  public static final class DecimalValue extends Value {
    public final BigDecimal number;

    public DecimalValue(BigDecimal number) {
      this.number = number;
    }

    @Override
    public void addTo(Row row) {
      row.addDecimal(number);
    }

    @Override
    public String render(LogicalType kind) {
      return kind == LogicalType.BOOLEAN
          ? String.valueOf(number.signum() != 0)
          : toPlainString(number);
    }

    @Override
    public BigDecimal toDecimal() {
      return number;
    }
  }

  /** A binary floating-point number, compared as its shortest round-trip decimal. */
  public static final class FloatValue extends Value {
    public final double number;
    public final boolean single;

    public FloatValue(double number, boolean single) {
      this.number = number;
      this.single = single;
    }

    @Override
    public void addTo(Row row) {
      if (single) {
        row.addReal((float) number);
      } else {
        row.addDouble(number);
      }
    }

    @Override
    public String render(LogicalType kind) {
      BigDecimal decimal = toDecimal();
      return decimal == null ? Double.toString(number) : toPlainString(decimal);
    }

    @Override
    public @Nullable BigDecimal toDecimal() {
      return Double.isFinite(number) ? ShortestDecimal.of(number, single) : null;
    }
  }

  /** Text, a UUID, JSON, or a special date such as {@code 0000-00-00}. */
  public static final class TextValue extends Value {
    public final String text;

    public TextValue(String text) {
      this.text = text;
    }

    @Override
    public void addTo(Row row) {
      row.addText(text);
    }

    @Override
    public String render(LogicalType kind) {
      return text;
    }
  }

  public static final class BinaryValue extends Value {
    private static final String HEX_DIGITS = "0123456789abcdef";

    /** Distinguishes the bytes of text that has no Unicode form from text of hex digits. */
    private static final String UNDECODABLE_PREFIX = "\ufffd";

    public final byte[] bytes;

    public BinaryValue(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public void addTo(Row row) {
      row.addBinary(bytes, 0, bytes.length);
    }

    @Override
    public String render(LogicalType kind) {
      return (kind == LogicalType.TEXT ? UNDECODABLE_PREFIX : "") + toHex(bytes);
    }

    /** Whether {@code output} is the output form of bytes in a text column. */
    public static boolean isUndecodableText(String output) {
      return output.startsWith(UNDECODABLE_PREFIX)
          && output.substring(1).matches("([0-9a-f]{2})++");
    }

    public static String toHex(byte[] bytes) {
      byte[] hex = new byte[bytes.length * 2];
      for (int index = 0; index < bytes.length; index++) {
        hex[2 * index] = (byte) HEX_DIGITS.charAt((bytes[index] >> 4) & 15);
        hex[2 * index + 1] = (byte) HEX_DIGITS.charAt(bytes[index] & 15);
      }
      return new String(hex, StandardCharsets.ISO_8859_1);
    }
  }

  /** A date, a timestamp or an instant, in UTC. */
  public static final class TimestampValue extends Value {
    public final LocalDateTime utc;

    public TimestampValue(LocalDateTime utc) {
      this.utc = utc;
    }

    @Override
    public void addTo(Row row) {
      row.addTimestamp(utc.toEpochSecond(ZoneOffset.UTC), utc.get(ChronoField.NANO_OF_SECOND));
    }

    @Override
    public String render(LogicalType kind) {
      long seconds = utc.toEpochSecond(ZoneOffset.UTC);
      int nanos = utc.get(ChronoField.NANO_OF_SECOND);
      return ValueFormatter.writeTimestamp(seconds, nanos, kind, new ByteSink()).readText(0);
    }
  }

  /** A time of day, which some engines let be negative or longer than a day. */
  public static final class TimeValue extends Value {
    public final long nanos;

    public TimeValue(long nanos) {
      this.nanos = nanos;
    }

    @Override
    public void addTo(Row row) {
      row.addTime(nanos);
    }

    @Override
    public String render(LogicalType kind) {
      return ValueFormatter.writeTime(nanos, new ByteSink()).readText(0);
    }
  }
}
