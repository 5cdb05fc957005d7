package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the {@code suite} section. */
final class SuiteParser {
  private static final List<String> FIELDS =
      List.of(
          "source",
          "target",
          "include",
          "exclude",
          "structure",
          "defaults",
          "tables",
          "accept",
          "expect",
          IncrementalOptions.FIELD);

  /** The dataset fields that can apply to several tables, or to both sides of one. */
  private static final List<String> SHARED_DATASET_FIELDS =
      DatasetParser.DATASET_FIELDS.stream()
          .filter(name -> !List.of("connection", "table", "query").contains(name))
          .collect(toList());

  private static final List<String> SCHEMA_FIELDS =
      concat(List.of("connection", "schema"), SHARED_DATASET_FIELDS);
  private static final List<String> TABLE_FIELDS =
      concat(CompareParser.FIELDS, SHARED_DATASET_FIELDS);

  /** The engine merges these with a table's own, once it has the table's columns. */
  private static final List<String> COLUMN_FIELDS =
      List.of("keys", "exclude", "display", "rules", "drill_down", "totals_only");

  private final DatasetParser datasets;
  private final YamlSection defaults;

  private SuiteParser(DatasetParser datasets, YamlSection defaults) {
    this.datasets = datasets;
    this.defaults = defaults;
  }

  /** The dataset fields of one side that every table inherits. */
  private final class SideDefaults {
    final String name;
    final Suite.SchemaReference schema;
    final YamlSection fields;

    SideDefaults(YamlField field) {
      YamlSection side = field.asSection(SCHEMA_FIELDS);
      name = field.name.text;
      schema =
          new Suite.SchemaReference(
              side.requireField("connection")
                  .flatMap(datasets::parseConnection)
                  .orElse(SourceText.of("")),
              side.findText("schema").orElse(null));
      fields =
          defaults
              .getSection(name, SHARED_DATASET_FIELDS)
              .withFallback(defaults)
              .withFallback(side);
    }

    Dataset parseDefaultDataset() {
      return datasets.parseFields(fields, schema.connection);
    }

    Dataset parseTableDataset(YamlSection table) {
      YamlSection side = table.getSection(name, DatasetParser.DATASET_FIELDS);
      if (side.findField("query").isPresent()) {
        side.requireOneOf("table", "query");
      }
      return datasets.parseFields(
          side.withFallback(table).withFallback(fields),
          side.findField("connection")
              .flatMap(datasets::parseConnection)
              .orElse(schema.connection));
    }
  }

  static Optional<Suite> parse(YamlField field, DatasetParser datasets) {
    YamlSection suite = field.asSection(FIELDS);
    return new SuiteParser(datasets, suite.getSection("defaults", TABLE_FIELDS)).parseSuite(suite);
  }

  private Optional<Suite> parseSuite(YamlSection suite) {
    SideDefaults source = suite.requireField("source").map(SideDefaults::new).orElse(null);
    SideDefaults target = suite.requireField("target").map(SideDefaults::new).orElse(null);
    if (source == null || target == null) {
      return Optional.empty();
    }
    defaults.addError(
        "accept",
        "`accept` cannot be a default. Put it under the suite, with a `table` in each entry.");
    YamlSection inherited = defaults.withoutFields(COLUMN_FIELDS);
    List<Suite.TableEntry> tables = new ArrayList<>();
    for (YamlField entry : suite.getEntries("tables")) {
      YamlSection table = entry.asSection(TABLE_FIELDS);
      tables.add(
          new Suite.TableEntry(
              entry.name,
              CompareParser.parseFields(
                  table.withFallback(inherited),
                  source.parseTableDataset(table),
                  target.parseTableDataset(table))));
    }
    return Optional.of(
        new Suite(
            source.schema,
            target.schema,
            suite.getNames("include"),
            suite.getNames("exclude"),
            suite.getBoolean("structure"),
            CompareParser.parseFields(
                defaults, source.parseDefaultDataset(), target.parseDefaultDataset()),
            tables,
            AcceptParser.parse(suite, true),
            Expectations.parse(suite)));
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).collect(toList());
  }
}
