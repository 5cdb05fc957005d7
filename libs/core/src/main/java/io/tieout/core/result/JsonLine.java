package io.tieout.core.result;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.error.InternalErrorException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Parses one line that a {@link JsonLinesWriter} wrote. */
public final class JsonLine {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonNode line;

  JsonLine(String text) {
    try {
      line = JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new InternalErrorException("A line of results is not JSON: " + e.getOriginalMessage());
    }
  }

  JsonLine(JsonNode line) {
    this.line = line;
  }

  public ResultHeader readHeader() {
    JsonNode header = line.required("header");
    List<String> columns = readStrings(header, "columns");
    Map<String, Integer> scales = new HashMap<>();
    header
        .path("scales")
        .fields()
        .forEachRemaining(scale -> scales.put(scale.getKey(), scale.getValue().intValue()));
    return new ResultHeader(
        readStrings(header, "keys"),
        columns,
        readStrings(header, "numeric"),
        header.has("repair") ? RepairJson.read(header.get("repair")) : null,
        header.path("compared_columns").asInt(columns.size()),
        scales,
        null);
  }

  public Progress readProgress() {
    return ProgressJson.readProgress(line);
  }

  public RunSummary readRunSummary() {
    if (line.has("suite")) {
      return SuiteJson.readSuite(line.get("suite"));
    }
    JsonNode load = line.required("summary");
    if (!load.has("inserted")) {
      return readComparisonSummary();
    }
    return new LoadSummary(
            load.required("inserted").longValue(),
            load.required("updated").longValue(),
            load.required("deleted").longValue(),
            load.required("unchanged").longValue(),
            load.required("change_time").asText(),
            load.required("dry_run").booleanValue(),
            readStrings(load, "ddl"),
            load.path("pending_log_rows").longValue(),
            load.path("refusal").textValue())
        .withInferred(readInferred(load))
        .withUndo(load.path("undo").booleanValue())
        .withNotes(readArray(load.path("notes"), JsonNode::asText))
        .withIncremental(IncrementalResult.readJson(load));
  }

  private static List<InferredSetting> readInferred(JsonNode summary) {
    return readArray(
        summary.path("inferred"),
        setting ->
            new InferredSetting(
                setting.required("file").asText(),
                setting.required("field").asText(),
                setting.required("value").asText()));
  }

  public ComparisonSummary readComparisonSummary() {
    JsonNode summary = line.required("summary");
    Counts counts =
        new Counts(
            summary.required("identical").longValue(),
            summary.required("different").longValue(),
            summary.required("only_in_source").longValue(),
            summary.required("only_in_target").longValue(),
            SignOffJson.readTolerated(summary));
    JsonNode rowCounts = summary.required("changed_columns");
    List<ComparisonSummary.ColumnCount> changed = new ArrayList<>();
    for (Iterator<String> columns = rowCounts.fieldNames(); columns.hasNext(); ) {
      String column = columns.next();
      DifferencePattern hint = readPattern(summary.path("patterns").get(column));
      changed.add(
          new ComparisonSummary.ColumnCount(column, rowCounts.get(column).longValue(), hint));
    }
    return new ComparisonSummary(
        counts,
        changed,
        readStrings(summary, "columns_only_in_source"),
        readStrings(summary, "columns_only_in_target"),
        readArray(summary.required("levels"), JsonLine::readLevel),
        summary.required("totals_only").booleanValue(),
        new RecheckResult(
            summary.path("settled_by_recheck").longValue(),
            readReplicaLag(summary.get("replica_lag"))),
        SignOffJson.readSignOff(summary),
        readInferred(summary),
        IncrementalResult.readJson(summary));
  }

  private static @Nullable ReplicaLag readReplicaLag(@Nullable JsonNode lag) {
    return lag == null
        ? null
        : new ReplicaLag(
            lag.required("connection").asText(),
            lag.required("seconds").longValue(),
            lag.required("distance").longValue(),
            lag.required("unit").asText());
  }

  private static @Nullable DifferencePattern readPattern(@Nullable JsonNode hint) {
    return hint == null
        ? null
        : new DifferencePattern(hint.required("pattern").asText(), hint.path("rule").textValue());
  }

  private static DrillDownLevel readLevel(JsonNode level) {
    List<String> keys = readStrings(level, "keys");
    List<String> totals = readStrings(level, "totals");
    List<DrillDownLevel.Group> groups =
        readArray(
            level.required("groups"),
            group ->
                new DrillDownLevel.Group(
                    readCells(group.required("key"), keys),
                    group.required("differs").booleanValue(),
                    readSide(group.get("source"), totals),
                    readSide(group.get("target"), totals)));
    long identical = level.required("identical").longValue();
    long differing = level.required("differing").longValue();
    return new DrillDownLevel(keys, totals, identical, differing, groups);
  }

  private static @Nullable List<String> readSide(@Nullable JsonNode row, List<String> columns) {
    return row == null ? null : readCells(row, columns);
  }

  private static List<String> readCells(JsonNode row, List<String> columns) {
    List<String> cells = new ArrayList<>(columns.size());
    for (String column : columns) {
      cells.add(row.required(column).textValue());
    }
    return cells;
  }

  static List<String> readStrings(JsonNode object, String field) {
    return readArray(object.required(field), JsonNode::asText);
  }

  static <T> List<T> readArray(JsonNode array, Function<JsonNode, T> reader) {
    List<T> items = new ArrayList<>();
    array.forEach(item -> items.add(reader.apply(item)));
    return items;
  }
}
