package io.tieout.core.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Whether a run of a job with {@code incremental} read only the changed keys. */
public final class IncrementalResult {
  /** Why the run was a full one, as a sentence; null for an incremental run. */
  public final @Nullable String reason;

  public final long keysRead;

  public IncrementalResult(
      @JsonProperty("reason") @Nullable String reason, @JsonProperty("keysRead") long keysRead) {
    this.reason = reason;
    this.keysRead = keysRead;
  }

  /**
   * A suite is incremental only if each of its compared {@code tables} is. Null if none has a
   * result.
   */
  static @Nullable IncrementalResult ofSuite(List<TableResult> tables) {
    Map<String, List<String>> tablesByReason = new LinkedHashMap<>();
    long keysRead = 0;
    int tableCount = 0;
    for (TableResult table : tables) {
      IncrementalResult result = table.summary == null ? null : table.summary.incremental;
      if (result != null) {
        tableCount++;
        keysRead += result.keysRead;
        if (result.reason != null) {
          tablesByReason
              .computeIfAbsent(result.reason, reason -> new ArrayList<>())
              .add(table.name);
        }
      }
    }
    if (tablesByReason.isEmpty()) {
      return tableCount == 0 ? null : new IncrementalResult(null, keysRead);
    }
    Map.Entry<String, List<String>> first = tablesByReason.entrySet().iterator().next();
    String prefix =
        first.getValue().size() == tableCount
            ? ""
            : String.format(
                "%s of %s tables were read in full. For `%s`: ",
                tablesByReason.values().stream().mapToInt(List::size).sum(),
                tableCount,
                first.getValue().get(0));
    return new IncrementalResult(prefix + first.getKey(), keysRead);
  }

  /** {@code "full"} or {@code "incremental"}. */
  public String getMode() {
    return reason == null ? "incremental" : "full";
  }

  public String formatSentence() {
    return reason != null
        ? "Full run. " + reason
        : String.format(
            Locale.ROOT, "Incremental run: %,d %s read.", keysRead, keysRead == 1 ? "key" : "keys");
  }

  /** Writes the field {@code incremental} of a summary. */
  void writeJson(JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("incremental");
    json.writeStringField("mode", getMode());
    json.writeStringField("reason", reason);
    json.writeNumberField("keys_read", keysRead);
    json.writeEndObject();
  }

  static @Nullable IncrementalResult readJson(JsonNode summary) {
    JsonNode result = summary.get("incremental");
    return result == null
        ? null
        : new IncrementalResult(
            result.path("reason").textValue(), result.required("keys_read").longValue());
  }
}
