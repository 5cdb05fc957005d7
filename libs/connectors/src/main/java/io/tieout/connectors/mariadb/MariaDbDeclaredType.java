package io.tieout.connectors.mariadb;

import static java.util.stream.Collectors.toList;

import io.tieout.core.plan.Column;
import io.tieout.core.structure.TypeCapacity;
import io.tieout.core.structure.TypeCapacity.Repertoire;
import io.tieout.core.value.LogicalType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Interprets a type as {@code SHOW FULL COLUMNS} writes it, such as {@code int(10) unsigned}. */
final class MariaDbDeclaredType {
  private static final Pattern TYPE = Pattern.compile("(?s)(\\w+)(?:\\((.*)\\))?(.*)");
  private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
  private static final Map<String, Long> LOB_BYTES =
      Map.of("tiny", 255L, "", 65_535L, "medium", 16_777_215L, "long", TypeCapacity.UNLIMITED);

  private final String name;
  private final String arguments;
  private final boolean unsigned;
  private final @Nullable String charset;

  MariaDbDeclaredType(String type, @Nullable String collation) {
    Matcher parts = TYPE.matcher(type);
    boolean parsed = parts.matches();
    name = parsed ? parts.group(1) : type;
    arguments = parsed ? Objects.toString(parts.group(2), "") : "";
    unsigned = parsed && parts.group(3).contains("unsigned");
    charset =
        collation == null ? null : collation.split("_", -1)[0].replaceFirst("^utf8$", "utf8mb3");
  }

  /** Omits an integer's display width, which does not change its values. */
  String formatType() {
    boolean hasArguments =
        !arguments.isEmpty()
            && (isBoolean() || !(INTEGER_BITS.containsKey(name) || name.equals("year")));
    return name
        + (hasArguments ? "(" + arguments + ")" : "")
        + (unsigned ? " unsigned" : "")
        + (charset == null || charset.equals("utf8mb4") ? "" : " character set " + charset);
  }

  /** {@code column} is the driver's description of a column of this type. */
  TypeCapacity getCapacity(Column column) {
    Integer bitCount = INTEGER_BITS.get(name);
    if (bitCount != null) {
      return isBoolean()
          ? TypeCapacity.ofInteger(1, false)
          : TypeCapacity.ofInteger(bitCount, !unsigned);
    }
    TypeCapacity reported = TypeCapacity.of(column);
    switch (name) {
      case "bit":
        return TypeCapacity.ofInteger(Integer.parseInt(arguments), false);
      case "year":
        return TypeCapacity.ofRange(
            LogicalType.INTEGER, BigDecimal.valueOf(1901), BigDecimal.valueOf(2155), 0);
      case "timestamp":
        return TypeCapacity.ofRange(
            column.kind, BigDecimal.valueOf(1970), BigDecimal.valueOf(2038), column.scale);
      case "decimal":
        return unsigned
            ? TypeCapacity.ofRange(column.kind, BigDecimal.ZERO, reported.max, column.scale)
            : reported;
      case "enum":
        return TypeCapacity.ofEnum(parseLabels());
      case "set":
        return TypeCapacity.ofLength(
            LogicalType.OTHER, String.join(",", parseLabels()).length(), 0, null);
      default:
        return column.kind == LogicalType.TEXT || column.kind == LogicalType.BINARY
            ? getStringCapacity(column.kind)
            : reported;
    }
  }

  private TypeCapacity getStringCapacity(LogicalType kind) {
    Repertoire repertoire =
        charset == null
            ? null
            : charset.matches("utf8mb4|utf16.*|utf32")
                ? Repertoire.UNICODE
                : charset.matches("utf8mb3|ucs2")
                    ? Repertoire.BASIC_MULTILINGUAL_PLANE
                    : Repertoire.LEGACY;
    if (!arguments.isEmpty()) {
      return TypeCapacity.ofLength(
          kind, Long.parseLong(arguments), Long.parseLong(arguments), repertoire);
    }
    long byteCount =
        LOB_BYTES.getOrDefault(name.replaceFirst("text|blob", ""), TypeCapacity.UNLIMITED);
    int bytesPerCharacter =
        charset == null || charset.matches("latin.*|ascii")
            ? 1
            : repertoire == Repertoire.UNICODE ? 4 : 3;
    return TypeCapacity.ofLength(
        kind,
        byteCount,
        byteCount == TypeCapacity.UNLIMITED ? byteCount : byteCount / bytesPerCharacter,
        repertoire);
  }

  /** BOOLEAN is an alias of {@code tinyint(1)}. */
  private boolean isBoolean() {
    return name.equals("tinyint") && arguments.equals("1");
  }

  private List<String> parseLabels() {
    return LABEL
        .matcher(arguments)
        .results()
        .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
        .collect(toList());
  }
}
