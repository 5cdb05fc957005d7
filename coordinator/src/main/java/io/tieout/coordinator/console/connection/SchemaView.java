package io.tieout.coordinator.console.connection;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.console.FormFields;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Suite;
import io.tieout.core.plan.TableList;
import io.tieout.engine.JobEngine;
import io.tieout.reports.CellText;
import io.tieout.reports.LabeledValue;
import io.tieout.reports.NumberFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The tables of one schema of a connection, and the names of its other schemas. */
public final class SchemaView {
  private static final int MAX_SCHEMAS = 1000;
  private static final String SCHEMAS_QUERY =
      "select distinct table_schema from information_schema.tables";
  private static final Set<String> SYSTEM_SCHEMAS =
      Set.of("information_schema", "pg_catalog", "mysql", "performance_schema", "sys");

  /** A listed table. */
  public static final class TableRow {
    public final String name;
    public final String label;
    public final String size;

    /** The fields that select it as the source of a new job. */
    public final String query;

    private TableRow(String schemaQuery, TableList.ListedTable table) {
      name = table.name;
      label = CellText.formatName(table.name);
      size = table.sizeBytes < 0 ? "" : NumberFormatter.formatBytes(table.sizeBytes);
      query = schemaQuery + "&" + FormFields.encodeField("source_table", table.name);
    }
  }

  public final String connection;
  public final String name;

  /** The fields that select it as the source of a new job. */
  public final String query;

  public final List<TableRow> tables;
  public final String tableCount;

  /** Why there may be more tables; empty if there are none. */
  public final String restriction;

  /** Each has a name as its label, and the query string of its page as its value. */
  public final List<LabeledValue> schemas;

  /** {@code name} is empty for the default schema. */
  SchemaView(JobEngine engine, String connection, String name) {
    TableList list = listTables(engine, connection, name);
    String schemaQuery =
        FormFields.encodeField("source", connection)
            + "&"
            + FormFields.encodeField("source_schema", Objects.toString(list.schema, ""));
    this.connection = connection;
    this.name = name;
    query = schemaQuery;
    tables =
        list.tables.stream()
            .sorted(comparing(table -> table.name, String.CASE_INSENSITIVE_ORDER))
            .map(table -> new TableRow(schemaQuery, table))
            .collect(toList());
    tableCount = formatCount(tables.size(), "table");
    restriction = Objects.toString(list.restriction, "");
    schemas =
        listSchemas(engine, connection)
            .map(schema -> new LabeledValue(schema, FormFields.encodeField("schema", schema)))
            .collect(toList());
  }

  static TableList listTables(JobEngine engine, String connection, String schema) {
    return engine.listTables(
        new Suite.SchemaReference(
            SourceText.of(connection), schema.isEmpty() ? null : SourceText.of(schema)));
  }

  /** Empty for files, and for an engine without the SQL standard's information schema. */
  private static Stream<String> listSchemas(JobEngine engine, String connection) {
    Dataset schemas =
        new Dataset(
            SourceText.of(connection),
            null,
            SourceText.of(SCHEMAS_QUERY),
            Dataset.ofTable(connection, null, null).steps);
    try {
      return engine.previewDataset(schemas, List.of(), MAX_SCHEMAS).rows.stream()
          .map(row -> row.get(0))
          .filter(schema -> !SYSTEM_SCHEMAS.contains(schema))
          .sorted();
    } catch (UserErrorException noInformationSchema) {
      return Stream.empty();
    }
  }
}
