package io.tieout.connectors.postgres;

import io.tieout.core.bytes.ByteSource;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.util.List;

/** For each logical type: its PostgreSQL types, its cast in a select list, and its decoder. */
enum PostgresType {
  INTEGER("", "int2 int4 int8") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      row.addInteger(
          length == 8
              ? ByteSource.getLongAt(bytes, offset)
              : length == 4 ? readInt32(bytes, offset) : readInt16(bytes, offset));
    }
  },
  DECIMAL("numeric", "numeric money") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      BinaryNumeric.read(bytes, offset, row);
    }
  },
  REAL("float4", "float4") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      row.addReal(Float.intBitsToFloat(readInt32(bytes, offset)));
    }
  },
  DOUBLE("float8", "float8") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      row.addDouble(Double.longBitsToDouble(ByteSource.getLongAt(bytes, offset)));
    }
  },
  BOOLEAN("bool", "bool") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      row.addInteger(bytes[offset]);
    }
  },
  BINARY("bytea", "bytea") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      row.addBinary(bytes, offset, length);
    }
  },
  DATE("date", "date") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      int days = readInt32(bytes, offset);
      if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
        addInfinity(days, row);
      } else {
        row.addTimestamp(YEAR_2000 + days * 86_400L, 0);
      }
    }
  },
  TIMESTAMP("timestamp", "timestamp") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      long micros = ByteSource.getLongAt(bytes, offset);
      if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
        addInfinity(micros, row);
      } else {
        row.addTimestamp(
            YEAR_2000 + Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000);
      }
    }
  },
  INSTANT("timestamptz", "timestamptz") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      TIMESTAMP.read(bytes, offset, length, row);
    }
  },
  TIME("time", "time") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      row.addTime(ByteSource.getLongAt(bytes, offset) * 1000);
    }
  },
  UUID("uuid", "uuid") {
    @Override
    void read(byte[] bytes, int offset, int length, Row row) {
      row.addText(
          new java.util.UUID(
                  ByteSource.getLongAt(bytes, offset), ByteSource.getLongAt(bytes, offset + 8))
              .toString());
    }
  },
  /** The cast also drops the padding of {@code char(n)}. */
  TEXT("text", "text varchar bpchar name"),
  JSON("text", "json jsonb"),
  OTHER("text", "");

  /** PostgreSQL's epoch, in seconds after 1970. */
  static final long YEAR_2000 = 946_684_800L;

  private final String cast;
  private final String typeNames;

  PostgresType(String cast, String typeNames) {
    this.cast = cast;
    this.typeNames = typeNames;
  }

  static PostgresType of(LogicalType kind) {
    return valueOf(kind.name());
  }

  static LogicalType getLogicalType(String typeName) {
    for (PostgresType type : values()) {
      if (List.of(type.typeNames.split(" ", -1)).contains(typeName)) {
        return LogicalType.valueOf(type.name());
      }
    }
    return LogicalType.OTHER;
  }

  /** Whether the type can be grouped, joined and indexed as it is. */
  static boolean hasEquality(Column column) {
    return !column.typeName.matches("_?(json|xml|point|line|lseg|box|path|polygon|circle)");
  }

  String getTypeName() {
    return cast;
  }

  /** The cast is free if the type is unchanged, and prevents misdecoding if it was altered. */
  String buildCast(String sql) {
    return cast.isEmpty() ? sql : "(" + sql + ")::" + cast;
  }

  void read(byte[] bytes, int offset, int length, Row row) {
    row.addText(bytes, offset, length);
  }

  static int readInt16(byte[] bytes, int offset) {
    return bytes[offset] << 8 | (bytes[offset + 1] & 0xff);
  }

  static int readInt32(byte[] bytes, int offset) {
    return readInt16(bytes, offset) << 16 | (readInt16(bytes, offset + 2) & 0xffff);
  }

  private static void addInfinity(long sign, Row row) {
    row.addText(sign < 0 ? "-infinity" : "infinity");
  }
}
