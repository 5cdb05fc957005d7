package io.tieout.core.result;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.plan.Column;
import io.tieout.core.value.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The first rows of a dataset. */
public final class Preview {
  public final List<String> columns;
  /** Those of the columns that hold numbers. */
  public final List<String> numeric;

  public final List<List<String>> rows;
  /** Whether further rows were left out because of the size limit. */
  public final boolean truncated;

  public final List<InferredSetting> inferred;

  public Preview(
      List<String> columns, List<String> numeric, List<List<String>> rows, boolean truncated) {
    this(columns, numeric, rows, truncated, List.of());
  }

  Preview(
      @JsonProperty("columns") List<String> columns,
      @JsonProperty("numeric") List<String> numeric,
      @JsonProperty("rows") List<List<String>> rows,
      @JsonProperty("truncated") boolean truncated,
      @JsonProperty("inferred") List<InferredSetting> inferred) {
    this.inferred = List.copyOf(inferred);
    this.truncated = truncated;
    this.columns = List.copyOf(columns);
    this.numeric = List.copyOf(numeric);
    this.rows = rows;
  }

  public Preview withInferred(List<InferredSetting> settings) {
    return new Preview(columns, numeric, rows, truncated, settings);
  }

  /** Collects rows whose cells are those of some columns. */
  public static final class Builder {
    /** A preview is held in memory, and sent as one message. */
    private static final long MAX_BYTES = 32 << 20;

    private final List<Column> columns;
    private final List<List<String>> rows = new ArrayList<>();
    private long bytes;
    private boolean truncated;

    public Builder(List<Column> columns) {
      this.columns = List.copyOf(columns);
    }

    public void add(Row row) {
      if (bytes > MAX_BYTES) {
        truncated = true;
        return;
      }
      List<String> cells =
          IntStream.range(0, columns.size())
              .mapToObj(cell -> row.get(cell).render(columns.get(cell).kind))
              .collect(toList());
      bytes += HeapSize.estimateBytes(cells);
      rows.add(cells);
    }

    public Preview build() {
      List<Column> numeric =
          columns.stream().filter(column -> column.kind.isNumber()).collect(toList());
      return new Preview(Column.getNames(columns), Column.getNames(numeric), rows, truncated);
    }
  }
}
