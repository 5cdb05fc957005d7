package io.tieout.core.result;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import io.tieout.core.bytes.ByteSink;
import io.tieout.core.cell.InferredSetting;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Writes results as UTF-8 JSON Lines. Each call passes whole lines to the stream and flushes it.
 * Only Jackson's streaming API is used: an ObjectMapper takes longer to start than a small
 * comparison takes to run.
 */
public final class JsonLinesWriter {
  private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

  /** Writes the fields of one line's object. */
  public interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  private final JsonGenerator json;
  private final OutputStream stream;

  private @Nullable DifferenceJson differences;

  public JsonLinesWriter(OutputStream out) {

    try {
      this.json = JSON.createGenerator(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.stream = out;
  }

  public void writeHeader(ResultHeader header) {
    writeLine(out -> writeHeader(out, header));
  }

  static void writeHeader(JsonGenerator out, ResultHeader header) throws IOException {
    out.writeObjectFieldStart("header");
    writeStrings(out, "keys", header.keys);
    writeStrings(out, "columns", header.columns);
    writeStrings(out, "numeric", header.numeric);
    if (header.comparedColumnCount < header.columns.size()) {
      out.writeNumberField("compared_columns", header.comparedColumnCount);
    }
    if (!header.scales.isEmpty()) {
      out.writeObjectFieldStart("scales");
      for (Map.Entry<String, Integer> scale : header.scales.entrySet()) {
        out.writeNumberField(scale.getKey(), scale.getValue());
      }
      out.writeEndObject();
    }
    if (header.repair != null) {
      out.writeFieldName("repair");
      out.writeRawValue(RepairJson.write(header.repair));
    }
    out.writeEndObject();
  }

  public void writeProgress(Progress progress) {
    writeLine(out -> ProgressJson.writeProgress(out, progress));
  }

  public void writeDifferences(ResultHeader header, List<Difference> batch) {
    if (differences == null || !differences.header.equals(header)) {
      differences = new DifferenceJson(header);
    }
    ByteSink lines = differences.encodeBatch(batch);
    try {
      stream.write(lines.array(), 0, lines.size());
      stream.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The lines that follow the differences. A suite has one for each table, before its summary. */
  public void writeSummary(RunSummary runSummary) {
    SummaryFields summaries = new SummaryFields();
    runSummary
        .findSuite()
        .ifPresent(
            suite ->
                writeLines(
                    suite.getSortedTables().stream()
                        .map(table -> out -> SuiteJson.writeTable(out, table, summaries))));
    if (runSummary.getFailures().isEmpty()) {
      writeLine(runSummary.accept(summaries));
    }
  }

  /** One line, from which {@link JsonLine#readRunSummary} restores {@code runSummary}. */
  void writeStoredSummary(RunSummary runSummary) {
    SummaryFields summaries = new SummaryFields();
    SuiteSummary suite = runSummary.findSuite().orElse(null);
    writeLine(
        out -> {
          if (runSummary.getFailures().isEmpty()) {
            runSummary.accept(summaries).write(out);
          }
          if (suite != null) {
            SuiteJson.writeSuite(out, suite, summaries);
          }
        });
  }

  private final class SummaryFields implements RunSummary.Visitor<Fields> {
    @Override
    public Fields visitSuite(SuiteSummary suite) {
      return out -> SuiteJson.writeTotals(out, suite);
    }

    @Override
    public Fields visitLoad(LoadSummary load) {
      return out -> {
        out.writeObjectFieldStart("summary");
        out.writeNumberField("inserted", load.inserted);
        out.writeNumberField("updated", load.updated);
        out.writeNumberField("deleted", load.deleted);
        out.writeNumberField("unchanged", load.unchanged);
        out.writeStringField("change_time", load.changeTime);
        writeStrings(out, "ddl", load.ddl);
        out.writeBooleanField("dry_run", load.dryRun);
        writeInferred(load.inferred);
        if (load.isUndo) {
          out.writeBooleanField("undo", true);
        }
        if (!load.notes.isEmpty()) {
          writeStrings(out, "notes", load.notes);
        }
        writeIncremental(out, load);
        if (load.dryRun) {
          out.writeNumberField("pending_log_rows", load.pendingLogRows);
          out.writeStringField("refusal", load.refusal);
        }
        out.writeEndObject();
      };
    }

    @Override
    public Fields visitComparison(ComparisonSummary summary) {
      return out -> {
        out.writeObjectFieldStart("summary");
        writeCounts(out, summary.counts, summary.getAllCounts());
        SignOffJson.writeComparison(out, summary);
        List<String> unmatched = new ArrayList<>(summary.columnsOnlyInSource);
        unmatched.addAll(summary.columnsOnlyInTarget);
        writeStrings(out, "unmatched_columns", unmatched);
        writeStrings(out, "columns_only_in_source", summary.columnsOnlyInSource);
        writeStrings(out, "columns_only_in_target", summary.columnsOnlyInTarget);
        out.writeObjectFieldStart("changed_columns");
        for (ComparisonSummary.ColumnCount count : summary.changedColumns) {
          out.writeNumberField(count.column, count.rows);
        }
        out.writeEndObject();
        out.writeObjectFieldStart("patterns");
        for (ComparisonSummary.ColumnCount count : summary.changedColumns) {
          DifferencePattern hint = count.hint;
          if (hint != null) {
            out.writeObjectFieldStart(count.column);
            out.writeStringField("pattern", hint.pattern);
            out.writeStringField("rule", hint.rule);
            out.writeEndObject();
          }
        }
        out.writeEndObject();
        out.writeBooleanField("totals_only", summary.totalsOnly);
        writeRecheck(summary.recheck);
        writeInferred(summary.inferred);
        writeIncremental(out, summary);
        out.writeArrayFieldStart("levels");
        for (DrillDownLevel level : summary.levels) {
          writeLevel(level);
        }
        out.writeEndArray();
        out.writeEndObject();
      };
    }
  }

  /** One object for each row. */
  public void writeRows(List<String> names, List<List<String>> rows) {
    List<SerializableString> columns = encodeNames(names);
    writeLines(rows.stream().map(row -> out -> writeCells(columns, row)));
  }

  /** Writes one object with arbitrary {@code fields}. */
  public void writeLine(Fields fields) {
    writeLines(Stream.of(fields));
  }

  /** The counts that every summary starts with. {@code all} includes accepted differences. */
  static void writeCounts(JsonGenerator json, Counts counts, Counts all) throws IOException {
    json.writeNumberField("source_rows", all.getSourceRows());
    json.writeNumberField("target_rows", all.getTargetRows());
    json.writeNumberField("identical", counts.identical);
    json.writeNumberField("different", counts.different);
    json.writeNumberField("only_in_source", counts.onlyInSource);
    json.writeNumberField("only_in_target", counts.onlyInTarget);
    json.writeNumberField("within_tolerance", counts.tolerated.rowCount);
  }

  public static void writeStrings(JsonGenerator json, String name, List<String> values)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (String value : values) {
      json.writeString(value);
    }
    json.writeEndArray();
  }

  private void writeLines(Stream<Fields> lines) {
    try {
      for (Fields fields : lines.collect(toList())) {
        json.writeStartObject();

        fields.write(json);
        json.writeEndObject();
        json.writeRaw('\n');
      }
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeInferred(List<InferredSetting> settings) throws IOException {
    if (settings.isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("inferred");
    for (InferredSetting setting : settings) {
      json.writeStartObject();
      json.writeStringField("file", setting.file);
      json.writeStringField("field", setting.field);
      json.writeStringField("value", setting.value);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  static void writeIncremental(JsonGenerator json, RunSummary summary) throws IOException {
    Optional<IncrementalResult> result = summary.findIncremental();
    if (result.isPresent()) {
      result.get().writeJson(json);
    }
  }

  private void writeRecheck(RecheckResult recheck) throws IOException {
    json.writeNumberField("settled_by_recheck", recheck.settledKeys);
    ReplicaLag lag = recheck.replicaLag;
    if (lag != null) {
      json.writeObjectFieldStart("replica_lag");
      json.writeStringField("connection", lag.connection);
      json.writeNumberField("seconds", lag.seconds);
      json.writeNumberField("distance", lag.distance);
      json.writeStringField("unit", lag.unit);
      json.writeEndObject();
    }
  }

  private void writeLevel(DrillDownLevel level) throws IOException {
    json.writeStartObject();
    writeStrings(json, "keys", level.keys);
    json.writeNumberField("compared", level.getCompared());
    json.writeNumberField("identical", level.identical);
    json.writeNumberField("differing", level.differing);
    json.writeNumberField("omitted", level.getCompared() - level.groups.size());
    writeStrings(json, "totals", level.totals);
    List<SerializableString> keys = encodeNames(level.keys);
    List<SerializableString> totals = encodeNames(level.totals);
    json.writeArrayFieldStart("groups");
    for (DrillDownLevel.Group group : level.groups) {
      json.writeStartObject();
      writeRow("key", keys, group.key);
      json.writeBooleanField("differs", group.differs);
      writeRow("source", totals, group.source);
      writeRow("target", totals, group.target);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void writeRow(
      String name, List<SerializableString> columns, @Nullable List<String> values)
      throws IOException {
    if (values != null) {
      json.writeObjectFieldStart(name);
      writeCells(columns, values);
      json.writeEndObject();
    }
  }

  private void writeCells(List<SerializableString> columns, List<String> values)
      throws IOException {
    for (int i = 0; i < columns.size(); i++) {
      json.writeFieldName(columns.get(i));
      json.writeString(values.get(i));
    }
  }

  /** Names that are escaped and encoded once, however many lines repeat them. */
  private static List<SerializableString> encodeNames(List<String> names) {
    return names.stream().map(SerializedString::new).collect(toList());
  }
}
