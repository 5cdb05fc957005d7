package io.tieout.connectors.file;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A node of a Parquet schema, with its levels. Its leaves are consecutive column chunks. */
final class ParquetField {
  private static final int MAX_DEPTH = 64;

  final SchemaElement element;
  final List<ParquetField> children = new ArrayList<>();

  /** The definition level from which this field is present. */
  final int definitionLevel;

  final int repetitionLevel;

  /** The leaves at or below this field, in the order of their chunks. */
  final List<ParquetField> leaves = new ArrayList<>();

  /** The index of its first leaf's chunk in a row group. */
  final int firstChunk;

  /** Null for a group. */
  final @Nullable ParquetType type;

  private ParquetField(
      Iterator<SchemaElement> elements, @Nullable ParquetField parent, int firstChunk, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "the schema is over the limit of " + MAX_DEPTH + " levels");
    }
    this.element = elements.next();
    this.firstChunk = firstChunk;
    boolean isRequired = element.repetition_type == FieldRepetitionType.REQUIRED;
    this.definitionLevel = parent == null ? 0 : parent.definitionLevel + (isRequired ? 0 : 1);
    this.repetitionLevel = parent == null ? 0 : parent.repetitionLevel + (isRepeated() ? 1 : 0);
    this.type =
        parent != null && element.num_children == 0 && element.type != null
            ? new ParquetType(element)
            : null;
    if (type != null) {
      leaves.add(this);
    }
    for (int index = 0; index < element.num_children; index++) {
      ParquetField child = new ParquetField(elements, this, firstChunk + leaves.size(), depth + 1);
      children.add(child);
      leaves.addAll(child.leaves);
    }
  }

  /** {@code schema} is in depth-first order. */
  static ParquetField parseRoot(List<SchemaElement> schema) {
    return new ParquetField(schema.iterator(), null, 0, 0);
  }

  boolean isRepeated() {
    return element.repetition_type == FieldRepetitionType.REPEATED;
  }

  /** Whether a top-level field has one plain value in each row. */
  boolean isScalar() {
    return type != null && !isRepeated();
  }

  boolean isList() {
    return wrapsRepeated()
        && (element.converted_type == ConvertedType.LIST
            || (element.logicalType != null && element.logicalType.isSetLIST()));
  }

  boolean isMap() {
    boolean isAnnotated =
        element.converted_type == ConvertedType.MAP
            || element.converted_type == ConvertedType.MAP_KEY_VALUE
            || (element.logicalType != null && element.logicalType.isSetMAP());
    return isAnnotated
        && wrapsRepeated()
        && children.get(0).children.size() == 2
        && children.get(0).children.get(0).isScalar();
  }

  /** For a leaf. */
  ColumnDescriptor toDescriptor() {
    String physicalName = element.type == Type.BYTE_ARRAY ? "BINARY" : element.type.name();
    PrimitiveType primitive =
        new PrimitiveType(
            PrimitiveType.Repetition.OPTIONAL,
            PrimitiveType.PrimitiveTypeName.valueOf(physicalName),
            element.type_length,
            element.name);
    return new ColumnDescriptor(
        new String[] {element.name}, primitive, repetitionLevel, definitionLevel);
  }

  private boolean wrapsRepeated() {
    return children.size() == 1 && children.get(0).isRepeated();
  }
}
