package io.tieout.core.result;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Locale;

/** The JSON form of a {@link Progress}. */
final class ProgressJson {
  private ProgressJson() {}

  /** Writes the field {@code progress}. */
  static void writeProgress(JsonGenerator json, Progress progress) throws IOException {
    json.writeObjectFieldStart("progress");
    json.writeNumberField("rows", progress.rows);
    json.writeNumberField("expected_rows", progress.expectedRows);
    json.writeNumberField("partitions_done", progress.partitionsDone);
    json.writeNumberField("partitions", progress.partitions);
    if (!progress.tables.isEmpty()) {
      json.writeArrayFieldStart("tables");
      for (TableProgress table : progress.tables) {
        writeTable(json, table);
      }
      json.writeEndArray();
    }
    json.writeEndObject();
  }

  /** Reads the field {@code progress} of {@code parent}. */
  static Progress readProgress(JsonNode parent) {
    JsonNode progress = parent.required("progress");
    return new Progress(
        progress.required("rows").longValue(),
        progress.required("expected_rows").longValue(),
        progress.required("partitions_done").intValue(),
        progress.required("partitions").intValue(),
        JsonLine.readArray(progress.path("tables"), ProgressJson::readTable));
  }

  private static void writeTable(JsonGenerator json, TableProgress table) throws IOException {
    json.writeStartObject();
    json.writeStringField("table", table.name);
    if (table.outcome != null) {
      json.writeStringField("outcome", table.outcome.getId());
      json.writeNumberField("differences", table.differenceCount);
    } else if (table.progress != null) {
      writeProgress(json, table.progress);
    }
    json.writeEndObject();
  }

  private static TableProgress readTable(JsonNode table) {
    String name = table.required("table").asText();
    if (table.has("outcome")) {
      return TableProgress.ofEnded(
          name,
          TableResult.Outcome.valueOf(table.get("outcome").asText().toUpperCase(Locale.ROOT)),
          table.required("differences").longValue());
    }
    return table.has("progress")
        ? TableProgress.ofRunning(name, readProgress(table))
        : TableProgress.ofWaiting(name);
  }
}
