package io.tieout.core.result;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.core.error.Failure;
import io.tieout.core.plan.Side;
import io.tieout.core.result.TableResult.Outcome;
import java.io.IOException;
import java.util.Locale;

/** The JSON form of a suite's result. */
final class SuiteJson {
  private SuiteJson() {}

  /** The totals of all tables, as the field {@code summary}. */
  static void writeTotals(JsonGenerator json, SuiteSummary suite) throws IOException {
    json.writeObjectFieldStart("summary");
    JsonLinesWriter.writeCounts(json, suite.sumCounts(), suite.sumAllCounts());
    SignOffJson.writeTotals(
        json,
        status -> suite.sumCount(table -> table.signOff.countEntries(status)),
        suite.expected);
    json.writeNumberField("settled_by_recheck", suite.sumCount(table -> table.recheck.settledKeys));
    json.writeNumberField("tables", suite.tables.size());
    json.writeNumberField("tables_identical", suite.getTableNames(Outcome.IDENTICAL).size());
    json.writeNumberField("tables_passed", suite.getTableNames(Outcome.PASSED).size());
    json.writeNumberField("tables_different", suite.getTableNames(Outcome.DIFFERENT).size());
    JsonLinesWriter.writeStrings(
        json, "tables_only_in_source", suite.getTableNames(Outcome.ONLY_IN_SOURCE));
    JsonLinesWriter.writeStrings(
        json, "tables_only_in_target", suite.getTableNames(Outcome.ONLY_IN_TARGET));
    json.writeNumberField("structure_differences", suite.countStructureDifferences());
    JsonLinesWriter.writeIncremental(json, suite);
    json.writeEndObject();
  }

  /** The fields of a table's line. */
  static void writeTable(
      JsonGenerator json, TableResult table, RunSummary.Visitor<JsonLinesWriter.Fields> summaries)
      throws IOException {
    json.writeStringField("table", table.name);
    if (table.summary != null) {
      json.writeStringField("outcome", table.outcome.getId());
      summaries.visitComparison(table.summary).write(json);
    } else if (table.failure != null) {
      json.writeStringField("error", table.failure.message);
    } else {
      json.writeStringField(
          "only_in", table.outcome == Outcome.ONLY_IN_SOURCE ? "source" : "target");
    }
    if (!table.structure.isEmpty()) {
      json.writeArrayFieldStart("structure");
      for (StructureDifference difference : table.structure) {
        json.writeStartObject();
        json.writeStringField("kind", difference.category.name().toLowerCase(Locale.ROOT));
        JsonLinesWriter.writeStrings(json, "columns", difference.columns);
        json.writeStringField("source", difference.source);
        json.writeStringField("target", difference.target);
        json.writeEndObject();
      }
      json.writeEndArray();
    }
  }

  /** The field {@code suite}, which has everything that {@link #readSuite} needs. */
  static void writeSuite(
      JsonGenerator json, SuiteSummary suite, RunSummary.Visitor<JsonLinesWriter.Fields> summaries)
      throws IOException {
    json.writeObjectFieldStart("suite");
    json.writeArrayFieldStart("tables");
    for (TableResult table : suite.tables) {
      json.writeStartObject();
      writeTable(json, table, summaries);
      if (table.header != null) {
        JsonLinesWriter.writeHeader(json, table.header);
      }
      if (table.failure != null) {
        json.writeStringField("error_category", table.failure.category.name());
        json.writeNumberField("error_line", table.failure.line);
      }
      json.writeEndObject();
    }
    json.writeEndArray();
    JsonLinesWriter.writeStrings(json, "errors", suite.listErrors);
    SignOffJson.writeExpected(json, suite.expected);
    json.writeEndObject();
  }

  static SuiteSummary readSuite(JsonNode suite) {
    return new SuiteSummary(
        JsonLine.readArray(suite.required("tables"), SuiteJson::readTable),
        JsonLine.readStrings(suite, "errors"),
        SignOffJson.readExpected(suite));
  }

  private static TableResult readTable(JsonNode table) {
    String name = table.required("table").asText();
    if (table.has("error")) {
      return TableResult.ofFailure(
          name,
          new Failure(
              Failure.Category.valueOf(table.required("error_category").asText()),
              table.get("error").asText(),
              table.required("error_line").intValue()));
    }
    if (table.has("only_in")) {
      return TableResult.ofUnpaired(
          name, table.get("only_in").asText().equals("source") ? Side.SOURCE : Side.TARGET);
    }
    JsonLine line = new JsonLine(table);
    return TableResult.ofComparison(
        name,
        line.readComparisonSummary(),
        table.has("header") ? line.readHeader().withTable(name) : null,
        JsonLine.readArray(table.path("structure"), SuiteJson::readStructureDifference));
  }

  private static StructureDifference readStructureDifference(JsonNode difference) {
    return new StructureDifference(
        StructureDifference.Category.valueOf(
            difference.required("kind").asText().toUpperCase(Locale.ROOT)),
        JsonLine.readStrings(difference, "columns"),
        difference.required("source").textValue(),
        difference.required("target").textValue());
  }
}
