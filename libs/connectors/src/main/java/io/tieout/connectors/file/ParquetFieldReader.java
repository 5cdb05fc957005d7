package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Reads one top-level field of a row group. A nested value becomes JSON. */
final class ParquetFieldReader {
  private static final JsonFactory JSON = new JsonFactory();

  private final ParquetField field;

  /** One for each leaf of the field. */
  private final ParquetCursor[] readers;

  private final boolean isScalar;
  private final Row leafValue = new Row();

  ParquetFieldReader(ParquetField field, ParquetCursor[] readers) {
    this.field = field;
    this.readers = readers;
    this.isScalar = field.isScalar();
  }

  /** Adds the next row's value. */
  void read(Row row) throws IOException {
    if (isScalar) {
      readers[0].read(row);
    } else if (!field.isRepeated() && !isPresent(field)) {
      row.addNull();
      skipAbsent(field);
    } else {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      try (JsonGenerator json = JSON.createGenerator(text)) {
        writeField(field, json);
      }
      row.addText(text.toByteArray(), 0, text.size());
    }
  }

  void skipRows(long rowCount) throws IOException {
    for (ParquetCursor reader : readers) {
      reader.skipRows(rowCount);
    }
  }

  private interface ElementWriter {
    void write() throws IOException;
  }

  private void writeField(ParquetField node, JsonGenerator json) throws IOException {
    if (node.isRepeated()) {
      json.writeStartArray();
      forEachElement(node, () -> writeValue(node, json));
      json.writeEndArray();
    } else if (isPresent(node)) {
      writeValue(node, json);
    } else {
      json.writeNull();
      skipAbsent(node);
    }
  }

  private void writeValue(ParquetField node, JsonGenerator json) throws IOException {
    if (node.type != null) {
      writeLeaf(node, json);
    } else if (node.isList()) {
      ParquetField repeated = node.children.get(0);
      // Older writers repeat the element itself, instead of a group around it.
      boolean isElement =
          repeated.children.size() != 1
              || repeated.children.get(0).isRepeated()
              || repeated.element.name.equals("array")
              || repeated.element.name.equals(node.element.name + "_tuple");
      json.writeStartArray();
      forEachElement(
          repeated,
          isElement
              ? () -> writeValue(repeated, json)
              : () -> writeField(repeated.children.get(0), json));
      json.writeEndArray();
    } else {
      json.writeStartObject();
      if (node.isMap()) {
        ParquetField entry = node.children.get(0);
        forEachElement(entry, () -> writeEntry(entry, json));
      } else {
        for (ParquetField child : node.children) {
          json.writeFieldName(child.element.name);
          writeField(child, json);
        }
      }
      json.writeEndObject();
    }
  }

  private void writeEntry(ParquetField entry, JsonGenerator json) throws IOException {
    ParquetField key = entry.children.get(0);
    if (!isPresent(key)) {
      throw new IOException("the map `" + field.element.name + "` has a NULL key");
    }
    json.writeFieldName(readLeaf(key));
    writeField(entry.children.get(1), json);
  }

  private void writeLeaf(ParquetField leaf, JsonGenerator json) throws IOException {
    LogicalType kind = requireNonNull(leaf.type).column.kind;
    String text = readLeaf(leaf);
    boolean isLiteral =
        kind == LogicalType.BOOLEAN
            || kind == LogicalType.JSON
            || (kind.isNumber() && Character.isDigit(text.charAt(text.length() - 1)));
    if (isLiteral) {
      json.writeRawValue(text);
    } else {
      json.writeString(text);
    }
  }

  private String readLeaf(ParquetField leaf) throws IOException {
    ParquetType type = requireNonNull(leaf.type);
    leafValue.clear();
    getReader(leaf).read(leafValue);
    return requireNonNull(leafValue.render(0, type.column.kind));
  }

  private void forEachElement(ParquetField repeated, ElementWriter element) throws IOException {
    if (!isPresent(repeated)) {
      skipAbsent(repeated);
      return;
    }
    do {
      element.write();
    } while (getReader(repeated).repetitionLevel == repeated.repetitionLevel);
  }

  private boolean isPresent(ParquetField node) {
    return getReader(node).definitionLevel >= node.definitionLevel;
  }

  /** Each leaf below an absent node has one entry, without a value. */
  private void skipAbsent(ParquetField node) throws IOException {
    for (int leaf = 0; leaf < node.leaves.size(); leaf++) {
      readers[node.firstChunk - field.firstChunk + leaf].skipEntries(0);
    }
  }

  private ParquetCursor getReader(ParquetField node) {
    return readers[node.firstChunk - field.firstChunk];
  }
}
