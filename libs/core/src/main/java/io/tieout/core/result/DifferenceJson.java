package io.tieout.core.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.plan.OutputCells;
import io.tieout.core.value.CellDecoder;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.ValueFormatter;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Encodes differences as JSON Lines. There may be millions, so names are encoded once and cells are
 * written directly from their rows' bytes, without a JSON library.
 */
final class DifferenceJson {
  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final byte[] KEY = "\",\"key\":{".getBytes(UTF_8);
  private static final byte[] CHANGED = ",\"changed\":[".getBytes(UTF_8);
  private static final byte[] SOURCE = ",\"source\":{".getBytes(UTF_8);
  private static final byte[] TARGET = ",\"target\":{".getBytes(UTF_8);

  final ResultHeader header;
  private final byte[] start;
  private final byte[][] keys;
  private final byte[][] columns;
  private final ByteSink out = new ByteSink();

  /** The offsets of the last encoded cells, and of their end, in the row and in {@link #out}. */
  private final int[] inputOffsets;

  private final int[] outputOffsets;

  /** If {@code header} has a table, every line starts with it. */
  DifferenceJson(ResultHeader header) {
    this.header = header;
    this.keys = header.keys.stream().map(DifferenceJson::quoteJson).toArray(byte[][]::new);
    this.columns = header.columns.stream().map(DifferenceJson::quoteJson).toArray(byte[][]::new);
    this.inputOffsets = new int[Math.max(keys.length, columns.length) + 1];
    this.outputOffsets = new int[inputOffsets.length];
    out.putByte('{');
    if (header.table != null) {
      out.putText("\"table\":").putRaw(quoteJson(header.table)).putByte(',');
    }
    this.start = out.putText("\"op\":\"").toArray();
  }

  /** The lines, valid until the next call. */
  ByteSink encodeBatch(List<Difference> batch) {
    out.truncate(0);
    batch.forEach(this::writeLine);
    return out;
  }

  private void writeLine(Difference row) {
    out.putRaw(start).putByte(row.op.name().charAt(0));
    writeCells(KEY, keys, row.key);
    if (row.op == Difference.Op.U) {
      out.putRaw(CHANGED);
      for (int i = 0; i < row.changed.size(); i++) {
        writeSeparator(i).putRaw(columns[row.changed.get(i)]);
      }
      out.putByte(']');
    }
    writeCells(SOURCE, columns, row.source);
    if (row.source instanceof OutputCells && row.target instanceof OutputCells) {
      writeTargetCells((OutputCells) row.source, (OutputCells) row.target);
    } else {
      writeCells(TARGET, columns, row.target);
    }
    out.putByte('}').putByte('\n');
  }

  private void writeCells(byte[] opening, byte[][] names, @Nullable List<String> values) {
    if (values == null) {
      return;
    }
    out.putRaw(opening);
    if (values instanceof OutputCells) {
      writeEncodedCells(names, (OutputCells) values);
    } else {
      for (int i = 0; i < names.length; i++) {
        writeName(names, i).putRaw(values.get(i) == null ? NULL : quoteJson(values.get(i)));
      }
    }
    out.putByte('}');
  }

  private void writeEncodedCells(byte[][] names, OutputCells values) {
    ByteSource cells = values.openCells();
    int first = cells.getPosition();
    outputOffsets[0] = out.size();
    for (int i = 0; i < names.length; i++) {
      writeName(names, i);
      writeCell(cells, values.getType(i));
      inputOffsets[i + 1] = cells.getPosition() - first;
      outputOffsets[i + 1] = out.size();
    }
  }

  /** Writes {@code target}, copying the output of the cells that equal those of {@code source}. */
  private void writeTargetCells(OutputCells source, OutputCells target) {
    out.putRaw(TARGET);
    ByteSource cells = target.openCells();
    for (int from = 0; from < columns.length; ) {
      ByteSource original = source.openCells();
      original.skip(inputOffsets[from]);
      int commonLength = original.findMismatch(cells);
      int to = from;
      while (to < columns.length
          && (commonLength < 0 || inputOffsets[to + 1] - inputOffsets[from] <= commonLength)
          && source.getType(to) == target.getType(to)) {
        to++;
      }
      out.putRaw(out.array(), outputOffsets[from], outputOffsets[to] - outputOffsets[from]);
      cells.skip(inputOffsets[to] - inputOffsets[from]);
      if (to < columns.length) {
        writeName(columns, to);
        writeCell(cells, target.getType(to));
      }
      from = to + 1;
    }
    out.putByte('}');
  }

  private ByteSink writeName(byte[][] names, int index) {
    return writeSeparator(index).putRaw(names[index]).putByte(':');
  }

  private void writeCell(ByteSource cell, LogicalType kind) {
    if (CellDecoder.isNull(cell)) {
      CellDecoder.skip(cell);
      out.putRaw(NULL);
      return;
    }
    boolean text = CellDecoder.isText(cell);
    int quote = out.size();
    ValueFormatter.write(cell, kind, out.putByte('"'));
    if (text && needsEscapes(out.array(), quote + 1, out.size())) {
      byte[] escaped = quoteJson(out.readText(quote + 1));
      out.truncate(quote);
      out.putRaw(escaped);
    } else {
      out.putByte('"');
    }
  }

  private ByteSink writeSeparator(int index) {
    return index == 0 ? out : out.putByte(',');
  }

  /** Bytes beyond ASCII count too, as negative ones, since they may not be valid UTF-8. */
  private static boolean needsEscapes(byte[] text, int from, int to) {
    for (int index = from; index < to; index++) {
      if (text[index] < ' ' || text[index] == '"' || text[index] == '\\') {
        return true;
      }
    }
    return false;
  }

  private static byte[] quoteJson(String text) {
    return ('"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"')
        .getBytes(UTF_8);
  }
}
