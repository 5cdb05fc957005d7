package io.tieout.core.result;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.result.AcceptResult.Status;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The fields of a summary that report {@code accept}, {@code expect} and tolerances. */
final class SignOffJson {
  private SignOffJson() {}

  /** {@code countEntries} returns the number of entries of {@code accept} that have a status. */
  static void writeTotals(
      JsonGenerator json, ToLongFunction<Status> countEntries, ExpectedCounts expected)
      throws IOException {
    for (Status status : Status.values()) {
      json.writeNumberField(status.getLabel(), countEntries.applyAsLong(status));
    }
    writeExpected(json, expected);
  }

  static void writeExpected(JsonGenerator json, ExpectedCounts expected) throws IOException {
    if (expected.minRows > 0 || expected.maxDifferences > 0) {
      json.writeObjectFieldStart("expect");
      json.writeNumberField("min_rows", expected.minRows);
      json.writeNumberField("max_differences", expected.maxDifferences);
      json.writeEndObject();
    }
  }

  static void writeComparison(JsonGenerator json, ComparisonSummary summary) throws IOException {
    writeTotals(json, summary.signOff::countEntries, summary.signOff.expected);
    if (!summary.signOff.entries.isEmpty()) {
      json.writeArrayFieldStart("accept");
      for (AcceptResult result : summary.signOff.entries) {
        writeEntry(json, result);
      }
      json.writeEndArray();
    }
    if (summary.counts.tolerated.rowCount > 0) {
      json.writeObjectFieldStart("net_deviation");
      for (Map.Entry<String, BigDecimal> column :
          summary.counts.tolerated.netDeviations.entrySet()) {
        json.writeStringField(
            column.getKey(), column.getValue().stripTrailingZeros().toPlainString());
      }
      json.writeEndObject();
    }
  }

  private static void writeEntry(JsonGenerator json, AcceptResult result) throws IOException {
    AcceptedDifference entry = result.entry;
    json.writeStartObject();
    json.writeStringField("status", result.status.getLabel());
    json.writeStringField("op", result.getOp().name());
    writeValues(json, "key", entry.key);
    writeValues(json, "source", entry.source);
    writeValues(json, "target", entry.target);
    json.writeStringField("reason", entry.reason);
    json.writeStringField("until", entry.until == null ? null : entry.until.toString());
    json.writeEndObject();
  }

  private static void writeValues(
      JsonGenerator json, String field, @Nullable Map<String, String> values) throws IOException {
    if (values != null) {
      json.writeObjectFieldStart(field);
      for (Map.Entry<String, String> value : values.entrySet()) {
        json.writeStringField(value.getKey(), value.getValue());
      }
      json.writeEndObject();
    }
  }

  /** Every field is optional, because release 0.1 stored none. */
  static SignOff readSignOff(JsonNode summary) {
    return new SignOff(
        JsonLine.readArray(summary.path("accept"), SignOffJson::readEntry), readExpected(summary));
  }

  static ExpectedCounts readExpected(JsonNode parent) {
    JsonNode expect = parent.path("expect");
    return new ExpectedCounts(
        expect.path("min_rows").longValue(), expect.path("max_differences").longValue());
  }

  static ToleranceTotals readTolerated(JsonNode summary) {
    Map<String, BigDecimal> deviations = new HashMap<>();
    readValues(summary.path("net_deviation"))
        .forEach((column, value) -> deviations.put(column, new BigDecimal(value)));
    return new ToleranceTotals(summary.path("within_tolerance").longValue(), deviations);
  }

  private static AcceptResult readEntry(JsonNode entry) {
    return new AcceptResult(
        new AcceptedDifference(
            null,
            readValues(entry.required("key")),
            entry.has("source") ? readValues(entry.get("source")) : null,
            entry.has("target") ? readValues(entry.get("target")) : null,
            entry.required("reason").asText(),
            entry.hasNonNull("until") ? LocalDate.parse(entry.get("until").asText()) : null,
            -1),
        Status.valueOf(entry.required("status").asText().toUpperCase(Locale.ROOT)));
  }

  private static Map<String, String> readValues(JsonNode object) {
    Map<String, String> values = new LinkedHashMap<>();
    object
        .fields()
        .forEachRemaining(field -> values.put(field.getKey(), field.getValue().textValue()));
    return values;
  }
}
