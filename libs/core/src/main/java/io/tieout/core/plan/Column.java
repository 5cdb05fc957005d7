package io.tieout.core.plan;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.cell.FileColumn;
import io.tieout.core.value.LogicalType;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A column of a dataset. */
public final class Column {
  /** The arithmetic behind a column's values, where it bears on their equality. */
  public enum Origin {
    STORED,
    AVERAGED,
    /** A sum of floats, whose last digits depend on the order of the rows. */
    SUMMED_FLOATS
  }

  /** The decimal precisions of 16-, 32- and 64-bit integers. */
  public static final int SMALLINT_DIGITS = 5;

  public static final int INT_DIGITS = 10;
  public static final int BIGINT_DIGITS = 19;

  public final String name;
  /** The zero-based index in the dataset. */
  public final int position;

  public final LogicalType kind;
  /** The engine's name for the type. */
  public final String typeName;
  /** The declared length or number of digits; 0 where there is none. */
  public final int size;
  /** The declared scale of a decimal or the fractional-second digits of a time, or null. */
  public final @Nullable Integer scale;
  /** The aggregate function that the dataset's last step applied. */
  public final Aggregate aggregate;

  public final Origin origin;
  /** Null unless the dataset is made of files. */
  public final @Nullable FileColumn file;

  public Column(
      String name,
      int position,
      LogicalType kind,
      String typeName,
      int size,
      @Nullable Integer scale,
      Aggregate aggregate,
      Origin origin) {
    this(name, position, kind, typeName, size, scale, aggregate, origin, null);
  }

  public Column(
      @JsonProperty("name") String name,
      @JsonProperty("position") int position,
      @JsonProperty("kind") LogicalType kind,
      @JsonProperty("typeName") String typeName,
      @JsonProperty("size") int size,
      @JsonProperty("scale") @Nullable Integer scale,
      @JsonProperty("aggregate") Aggregate aggregate,
      @JsonProperty("origin") Origin origin,
      @JsonProperty("file") @Nullable FileColumn file) {
    this.name = name;
    this.position = position;
    this.kind = kind;
    this.typeName = typeName;
    this.size = size;
    this.scale = scale;
    this.aggregate = aggregate;
    this.origin = origin;
    this.file = file;
  }

  /** A count or a sum that Tieout adds, which no dataset has. */
  public static Column ofComputed(String name, LogicalType kind) {
    return new Column(name, -1, kind, "", 0, 0, Aggregate.SUM, Origin.STORED);
  }

  /** Returns a column of the same type with another name, index, aggregate and origin. */
  public Column withProjection(
      String newName, int newPosition, Aggregate newAggregate, Origin newOrigin) {
    return new Column(
        newName, newPosition, kind, typeName, size, scale, newAggregate, newOrigin, file);
  }

  public Column withFile(FileColumn files) {
    return new Column(name, position, kind, typeName, size, scale, aggregate, origin, files);
  }

  /** Whether its values are the untyped cells of a file. */
  public boolean hasCells() {
    return file != null && file.hasCells && kind.isText();
  }

  public static List<String> getNames(List<Column> columns) {
    return columns.stream().map(column -> column.name).collect(toList());
  }

  /** A column of a table that Tieout makes. */
  public static Column ofDeclared(String name, LogicalType kind, int size) {
    return new Column(name, -1, kind, "", size, null, Aggregate.NONE, Origin.STORED);
  }

  public Column withType(LogicalType newKind, int newSize, @Nullable Integer newScale) {
    return new Column(name, position, newKind, typeName, newSize, newScale, aggregate, origin);
  }

  public Column withTypeName(String newTypeName) {
    return new Column(name, position, kind, newTypeName, size, scale, aggregate, origin, file);
  }

  /** Whether the column has a valid declared precision and scale. */
  public boolean hasDigits() {
    return scale != null && scale >= 0 && size >= Math.max(1, scale);
  }

  /** Whether it is a text or binary column whose values can exceed {@code length}. */
  public boolean isLongerThan(int length) {
    return (kind == LogicalType.TEXT || kind == LogicalType.BINARY) && (size == 0 || size > length);
  }

  public static List<LogicalType> getTypes(List<Column> columns) {
    return columns.stream().map(column -> column.kind).collect(toList());
  }
}
