package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.tieout.connectors.dialect.RowSelection;
import io.tieout.core.equality.TextParser;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * The objects of a JSON Lines file. Opening it reads all of it, since any line may add a member.
 */
final class JsonLinesTable implements FileContent {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();
  private static final int MAX_DEPTH = 200;

  private final DataFile file;
  private final TextInput text;
  private final Map<String, JsonMemberType> members = new LinkedHashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private final Row partitionValues = new Row();
  private final RecordBoundaries boundaries;
  private long rowCount;
  private boolean hasMultilineObjects;

  JsonLinesTable(DataFile file, TextInput text, ReadOptions options) throws IOException {
    this.file = file;
    this.text = text;
    this.boundaries =
        new RecordBoundaries(file, TextFormat.of(UTF_8, options.stated, ',').withoutQuoting(), 0);
    try (JsonParser json = JSON.createParser(text.open())) {
      try {
        while (json.nextToken() != null) {
          options.checkCancelled.run();
          inspectObject(json);
        }
      } catch (JsonProcessingException e) {
        // The parser's message can quote the data.
        boolean isDuplicate = e.getOriginalMessage().startsWith("Duplicate field");
        throw file.createError(
            json.getCurrentLocation().getLineNr(),
            isDuplicate
                ? "has a member twice."
                : "is not valid JSON in " + text.charset.name() + ", or is truncated.");
      }
    } catch (CharacterCodingException e) {
      throw text.createEncodingError();
    }
    members.forEach((name, type) -> columns.add(type.toColumn(name)));
    if (options.isOneOfSeveral) {
      PartitionDirectories.addColumns(file.name, columns, partitionValues);
    }
  }

  @Override
  public List<Column> getColumns() {
    return columns;
  }

  @Override
  public long estimateRowCount() {
    return rowCount;
  }

  @Override
  public boolean isSplittable() {
    return text.isSeekable() && !hasMultilineObjects;
  }

  @Override
  public void readRows(long from, long to, RowSelection selection, RowVisitor visitor)
      throws IOException {
    if (!isSplittable() && from > 0) {
      return;
    }
    long start = isSplittable() ? boundaries.findBoundary(from) : 0;
    InputStream input =
        isSplittable()
            ? new BOMInputStream(
                new BoundedInputStream(file.openAt(start), boundaries.findBoundary(to) - start))
            : text.open();
    Map<String, Integer> selected = new HashMap<>();
    IntStream.of(selection.columns)
        .filter(column -> column >= 0 && column < members.size())
        .forEach(column -> selected.put(columns.get(column).name, column));
    int[] cellsByColumn = new int[members.size()];
    Row values = new Row();
    Row row = new Row();
    try (JsonParser json = JSON.createParser(input)) {
      while (json.nextToken() != null) {
        values.clear();
        Arrays.fill(cellsByColumn, -1);
        for (String name; (name = json.nextFieldName()) != null; ) {
          Integer column = selected.get(name);
          json.nextToken();
          if (column == null) {
            json.skipChildren();
          } else {
            cellsByColumn[column] = values.getCellCount();
            addValue(json, columns.get(column).kind, values);
          }
        }
        arrangeCells(selection.columns, cellsByColumn, values, row);
        if ((selection.keyFilter == null || selection.keyFilter.test(row)) && !visitor.visit(row)) {
          return;
        }
      }
    }
  }

  private void inspectObject(JsonParser json) throws IOException {
    int line = json.getTokenLocation().getLineNr();
    if (json.currentToken() != JsonToken.START_OBJECT) {
      throw file.createError(
          line,
          "is not a JSON object. JSON Lines has one object on each line, with no array around them.");
    }
    for (String name; (name = json.nextFieldName()) != null; ) {
      json.nextToken();
      members.computeIfAbsent(name, absent -> new JsonMemberType()).observe(json);
      if (members.size() > RecordReader.MAX_COLUMNS) {
        throw file.createCellLimitError(line);
      }
      skipChildren(json, line);
    }
    hasMultilineObjects |= json.getTokenLocation().getLineNr() != line;
    rowCount++;
  }

  private void skipChildren(JsonParser json, int line) throws IOException {
    for (int depth = json.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
      JsonToken token = json.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth > MAX_DEPTH) {
        throw file.createError(line, "is over the limit of " + MAX_DEPTH + " levels of nesting.");
      }
    }
  }

  private void arrangeCells(int[] selected, int[] cellsByColumn, Row values, Row row) {
    row.clear();
    for (int column : selected) {
      if (column >= members.size()) {
        row.addCell(partitionValues, column - members.size());
      } else if (column < 0 || cellsByColumn[column] < 0) {
        row.addNull();
      } else {
        row.addCell(values, cellsByColumn[column]);
      }
    }
  }

  private void addValue(JsonParser json, LogicalType kind, Row row) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      row.addNull();
    } else if (kind == LogicalType.JSON) {
      row.addText(requireUnicode(copyValue(json), json));
    } else if (token.isNumeric() && kind == LogicalType.TEXT) {
      row.addText(
          requireNonNull(
              TextParser.parse(json.getText(), LogicalType.DECIMAL).render(LogicalType.DECIMAL)));
    } else if (token.isBoolean() && kind != LogicalType.TEXT) {
      row.addInteger(token == JsonToken.VALUE_TRUE ? 1 : 0);
    } else if (token.isNumeric()) {
      TextParser.parse(json.getText(), LogicalType.DECIMAL).addTo(row);
    } else {
      row.addText(requireUnicode(json.getText(), json));
    }
  }

  /** An escape can give half of a surrogate pair, which encoding as UTF-8 would replace by "?". */
  private String requireUnicode(String value, JsonParser json) throws IOException {
    for (int index = 0; index < value.length(); ) {
      int codePoint = value.codePointAt(index);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw file.createError(
            "a value of `"
                + json.currentName()
                + "` has an unpaired surrogate, so it is not Unicode text. Correct it, or `exclude` the column.");
      }
      index += Character.charCount(codePoint);
    }
    return value;
  }

  /** Jackson's own copy would round each fraction to a double. */
  private static String copyValue(JsonParser json) throws IOException {
    StringWriter copy = new StringWriter();
    try (JsonGenerator generator = JSON.createGenerator(copy)) {
      for (int depth = 0; ; json.nextToken()) {
        JsonToken token = json.currentToken();
        if (token.isNumeric()) {
          generator.writeNumber(json.getText());
        } else {
          generator.copyCurrentEvent(json);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (depth == 0) {
          break;
        }
      }
    }
    return copy.toString();
  }
}
