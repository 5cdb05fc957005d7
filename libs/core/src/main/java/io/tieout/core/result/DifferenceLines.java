package io.tieout.core.result;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.tieout.core.error.InternalErrorException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads back the differences that a {@link JsonLinesWriter} wrote. There may be millions, so cells
 * are taken in the header's order, in which they were written, and no tree is built.
 */
public final class DifferenceLines {
  private static final JsonFactory JSON = new JsonFactory();

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private DifferenceLines() {}

  public static List<Difference> read(ResultHeader header, byte[] lines) {
    List<Difference> rows = new ArrayList<>();
    try (JsonParser json = JSON.createParser(lines)) {
      while (json.nextToken() != null) {
        rows.add(readDifference(header, json));
      }
    } catch (IOException e) {
      // Its message would quote the row.
      throw new InternalErrorException("A stored difference is not JSON.");
    }
    return rows;
  }

  public static int countLines(byte[] lines) {
    int count = 0;
    for (int offset = 0; offset < lines.length; offset = findLineEnd(lines, offset)) {
      count++;
    }
    return count;
  }

  /** Where the next line starts. */
  public static int findLineEnd(byte[] lines, int start) {
    int offset = start;
    // JSON escapes every control character, so eight bytes with none below 32 hold no line feed.
    while (offset + Long.BYTES <= lines.length
        && !hasControlByte((long) LONGS.get(lines, offset))) {
      offset += Long.BYTES;
    }
    while (lines[offset] != '\n') {
      offset++;
    }
    return offset + 1;
  }

  private static boolean hasControlByte(long word) {
    return ((word - 0x2020202020202020L) & ~word & 0x8080808080808080L) != 0;
  }

  private static Difference readDifference(ResultHeader header, JsonParser json)
      throws IOException {
    if (header.table != null) {
      expect("table".equals(json.nextFieldName()) && header.table.equals(json.nextTextValue()));
    }
    json.nextFieldName();
    Difference.Op op = Difference.Op.valueOf(json.nextTextValue());
    List<String> key = readCells(json, "key", header.keys);
    List<Integer> changed = new ArrayList<>();
    if (op == Difference.Op.U) {
      enterField(json, "changed");
      for (String name = json.nextTextValue(); name != null; name = json.nextTextValue()) {
        changed.add(header.columns.indexOf(name));
      }
    }
    List<String> source = op == Difference.Op.D ? null : readCells(json, "source", header.columns);
    List<String> target = op == Difference.Op.I ? null : readCells(json, "target", header.columns);
    expect(json.nextToken() == JsonToken.END_OBJECT);
    return new Difference(op, key, changed, source, target);
  }

  private static List<String> readCells(JsonParser json, String field, List<String> names)
      throws IOException {
    enterField(json, field);
    List<String> cells = new ArrayList<>(names.size());
    for (String name : names) {
      expect(name.equals(json.nextFieldName()));
      cells.add(json.nextTextValue());
    }
    expect(json.nextToken() == JsonToken.END_OBJECT);
    return cells;
  }

  private static void enterField(JsonParser json, String field) throws IOException {
    expect(field.equals(json.nextFieldName()) && json.nextToken().isStructStart());
  }

  private static void expect(boolean condition) {
    if (!condition) {
      throw new InternalErrorException("A stored difference does not match its run's header.");
    }
  }
}
