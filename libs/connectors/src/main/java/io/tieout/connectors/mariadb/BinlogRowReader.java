package io.tieout.connectors.mariadb;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;

/**
 * Reads the row images of one table. It returns text as bytes, since the log has no character set,
 * and times as {@link LocalDateTime}, since the library's own conversion uses the Julian calendar
 * and drops zero dates.
 */
final class BinlogRowReader extends AbstractRowsEventDataDeserializer<EventData> {
  private static final long TABLE_ID = 0;
  private static final String INVALID_DATE = "invalid date";

  /** Receives one row image. */
  interface ImageConsumer {
    /** {@code cells} has a cell for each of the {@code included} columns. */
    void accept(BitSet included, Serializable[] cells, boolean isAfterUpdate);
  }

  private BinlogRowReader(TableMapEventData tableMap) {
    super(Map.of(TABLE_ID, tableMap));
  }

  /**
   * {@code body} is that of a TABLE_MAP event, whose column list starts at {@code columnsOffset}.
   */
  static BinlogRowReader ofTableMap(byte[] body, int columnsOffset) throws IOException {
    // The library misreads MariaDB's optional metadata, so it gets the event without that.
    ByteArrayInputStream input = new ByteArrayInputStream(body);
    input.read(columnsOffset);
    int columnCount = input.readPackedInteger();
    input.read(columnCount);
    input.read(input.readPackedInteger() + (columnCount + 7) / 8);
    byte[] required = Arrays.copyOf(body, body.length - input.available());
    return new BinlogRowReader(
        new TableMapEventDataDeserializer().deserialize(new ByteArrayInputStream(required)));
  }

  /**
   * {@code body} is that of a rows event; {@code hasExtraData} is true for version 2 of its format.
   */
  void readImages(byte[] body, boolean hasExtraData, boolean isUpdate, ImageConsumer consumer)
      throws IOException {
    ByteArrayInputStream input = new ByteArrayInputStream(body);
    input.read(Long.BYTES);
    if (hasExtraData) {
      input.read(input.readInteger(2) - 2);
    }
    int columnCount = input.readPackedInteger();
    BitSet included = input.readBitSet(columnCount, true);
    BitSet includedAfter = isUpdate ? input.readBitSet(columnCount, true) : included;
    while (input.available() > 0) {
      if (included.isEmpty()) {
        throw new IOException("a row image has no columns");
      }
      consumer.accept(included, deserializeRow(TABLE_ID, included, input), false);
      if (isUpdate) {
        consumer.accept(includedAfter, deserializeRow(TABLE_ID, includedAfter, input), true);
      }
    }
  }

  @Override
  public EventData deserialize(ByteArrayInputStream input) {
    throw new UnsupportedOperationException("Call readImages.");
  }

  @Override
  protected Serializable deserializeString(int length, ByteArrayInputStream input)
      throws IOException {
    return input.read(input.readInteger(length < 256 ? 1 : 2));
  }

  @Override
  protected Serializable deserializeVarString(int maxLength, ByteArrayInputStream input)
      throws IOException {
    return deserializeString(maxLength, input);
  }

  @Override
  protected Serializable deserializeDate(ByteArrayInputStream input) throws IOException {
    int packed = input.readInteger(3);
    return toDateTime(packed >> 9, packed >> 5 & 15, packed & 31, Duration.ZERO);
  }

  /**
   * Its 40 bits are a sign, 17 of year * 13 + month, 5 of the day, 5 of the hour, 6 of the minute
   * and 6 of the second.
   */
  @Override
  protected Serializable deserializeDatetimeV2(int scale, ByteArrayInputStream input)
      throws IOException {
    long packed = new BigInteger(1, input.read(5)).longValue();
    int months = (int) (packed >> 22 & 0x1ffff);
    Duration time =
        Duration.ofSeconds(
            (packed >> 12 & 31) * 3600 + (packed >> 6 & 63) * 60 + (packed & 63),
            deserializeFractionalSeconds(scale, input) * 1000L);
    return toDateTime(months / 13, months % 13, (int) (packed >> 17 & 31), time);
  }

  @Override
  protected Serializable deserializeTimestampV2(int scale, ByteArrayInputStream input)
      throws IOException {
    long seconds = new BigInteger(1, input.read(4)).longValue();
    int micros = deserializeFractionalSeconds(scale, input);
    return seconds == 0 && micros == 0
        ? INVALID_DATE
        : LocalDateTime.ofEpochSecond(seconds, micros * 1000, ZoneOffset.UTC);
  }

  private static Serializable toDateTime(int year, int month, int day, Duration time) {
    try {
      return LocalDate.of(year, month, day).atStartOfDay().plus(time);
    } catch (DateTimeException zeroDate) {
      return INVALID_DATE;
    }
  }
}
