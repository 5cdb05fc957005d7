package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.TableName;
import io.tieout.core.error.Suggestion;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.FileOptions;
import io.tieout.core.job.SourceText;
import io.tieout.core.load.Md5;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.IdentifierMatcher;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The files of one dataset in one run, shared by its tasks, and the H2 schema that holds them. */
final class DatasetWorkspace {
  final String schema;

  private final TemporaryH2Database database;
  private final DatasetQuery query;
  private final Dataset dataset;
  private final List<H2TableCopy> copies = new ArrayList<>();
  private String version = "";
  private boolean isOpen;
  private boolean isLoaded;

  DatasetWorkspace(String schema, TemporaryH2Database database, DatasetQuery query) {
    this.query = query;
    this.schema = schema;
    this.database = database;
    this.dataset = query.dataset;
  }

  /** Opens the files and infers the formats that are needed, unless an earlier task has. */
  synchronized void open(FileSelector selector, Runnable checkCancelled) throws SQLException {
    if (isOpen) {
      return;
    }
    DatasetSql usage = new DatasetSql(dataset);
    List<FileTable> tables = new ArrayList<>();
    for (Map.Entry<String, List<DataFile>> files : findFiles(selector, usage).entrySet()) {
      FileOptions stated = tables.isEmpty() ? dataset.files : dataset.files.withoutHeaderLine();
      tables.add(
          new FileTable(
              files.getKey(),
              files.getValue(),
              new ReadOptions(
                  stated,
                  usage.selectsAll(),
                  usage::namesColumn,
                  !files.getValue().get(0).name.equals(files.getKey()),
                  checkCancelled)));
    }
    requireFormattedColumns(tables);
    version =
        new Md5()
            .hashValues(
                tables.stream()
                    .flatMap(table -> table.parts.stream())
                    .map(part -> part.file.name + " " + part.file.version)
                    .collect(toList()));
    copies.clear();
    for (FileTable table : tables) {
      String stem = table.getStem();
      boolean isDuplicate = copies.stream().anyMatch(copy -> copy.name.equalsIgnoreCase(stem));
      String name = isDuplicate || dataset.query != null ? table.name : stem;
      copies.add(
          new H2TableCopy(
              name, table, new TableSchema(table, version, query, usage, checkCancelled), usage));
    }
    dropSchema();
    database.runDdl(
        owner -> {
          owner.execute("create schema " + schema);
          owner.execute("set schema " + schema);
          for (H2TableCopy copy : copies) {
            copy.createTable(owner);
          }
        });
    isOpen = true;
  }

  /** Copies the files' rows into H2, unless an earlier task has. */
  synchronized void loadRows(Runnable checkCancelled) throws SQLException {
    if (!isLoaded) {
      for (H2TableCopy copy : copies) {
        try (Connection owner = database.connectAsOwner()) {
          owner.setSchema(schema);
          copy.loadRows(owner, checkCancelled);
        }
      }
      database.runDdl(
          owner -> {
            owner.execute("set schema " + schema);
            for (H2TableCopy copy : copies) {
              copy.createIndexes(owner);
            }
          });
      isLoaded = true;
    }
  }

  /** Deletes the indexes of records. */
  void closeScanners() {
    copies.forEach(copy -> copy.scanner.close());
  }

  void dropSchema() throws SQLException {
    database.runDdl(
        owner -> owner.execute("set schema PUBLIC; drop schema if exists " + schema + " cascade"));
  }

  String getVersion() {
    return version;
  }

  List<H2TableCopy> getCopies() {
    return copies;
  }

  Optional<H2TableCopy> findCopy(String file) {
    return copies.stream().filter(copy -> copy.table.name.equals(file)).findFirst();
  }

  /** Skips a missing file, which the binding of the dataset reports. */
  private Map<String, List<DataFile>> findFiles(FileSelector selector, DatasetSql usage) {
    List<String> texts = new ArrayList<>(usage.findQueryFiles());
    Stream<SourceText> joined =
        dataset.steps.stream().flatMap(step -> step.joins.stream()).map(join -> join.table);
    Stream.concat(Stream.ofNullable(dataset.table), joined).forEach(table -> texts.add(table.text));
    Map<String, List<DataFile>> tables = new LinkedHashMap<>();
    for (String text : texts) {
      for (String name :
          List.of(FileSelector.unquote(text), FileSelector.unquote(TableName.stripAlias(text)))) {
        List<DataFile> files = selector.findFiles(name);
        if (!files.isEmpty()) {
          tables.putIfAbsent(name, files);
          break;
        }
      }
    }
    return tables;
  }

  private void requireFormattedColumns(List<FileTable> tables) {
    List<String> names =
        tables.stream().flatMap(table -> Column.getNames(table.columns).stream()).collect(toList());
    for (FileOptions.Format format : dataset.files.formats) {
      String name = format.column.text;
      if (!tables.isEmpty()
          && tables.stream()
              .allMatch(
                  table -> IdentifierMatcher.indexOf(name, Column.getNames(table.columns)) < 0)) {
        throw format.column.toError(
            String.format(
                "Cannot state a format for `%s`: %s has no such column.%s",
                name, dataset.getLabel(), Suggestion.suggestName(name, names)));
      }
    }
  }
}
