package io.tieout.connectors.dataset;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.IndexedColumn;
import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.error.Suggestion;
import io.tieout.core.job.SourceText;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A table or view of a job, resolved in its database. */
final class ResolvedTable {
  final TableName name;
  final @Nullable String alias;
  final boolean blocksWriters;

  private final List<IndexedColumn> indexed;

  private final SourceText source;

  private ResolvedTable(
      SourceText source,
      TableName name,
      @Nullable String alias,
      List<IndexedColumn> indexed,
      boolean blocksWriters) {
    this.blocksWriters = blocksWriters;
    this.source = source;
    this.name = name;
    this.alias = alias;
    this.indexed = List.copyOf(indexed);
  }

  /** Finds {@code name} or {@code schema.name}, which an alias may follow. */
  static ResolvedTable find(SourceText source, SourceText connection, DatabaseSession session)
      throws SQLException {
    Optional<TableName> table = TableFinder.findTable(source.text, source, session);
    String alias = null;
    Matcher aliased = TableName.ALIASED.matcher(source.text.strip());
    if (table.isEmpty() && aliased.matches()) {
      table = TableFinder.findTable(aliased.group(1), source, session);
      alias = aliased.group(2);
    }
    if (table.isEmpty()) {
      String missing = session.getFiles() == null ? "table or view" : "file in its directory";
      throw source.toError(
          String.format(
              "Cannot read `%s`: the connection `%s` has no such %s.%s",
              source, connection, missing, suggestName(source.text, session)));
    }
    return new ResolvedTable(
        source,
        table.get(),
        alias,
        session.listIndexedColumns(table.get()),
        session.readTableLocking(table.get()).blocksWriters);
  }

  /** Returns the catalog's name, with the schema only if the unqualified name is another table. */
  String findCanonicalName(DatabaseSession session) throws SQLException {
    if (session.getFiles() != null) {
      // A file table's schema is its file name.
      return name.schema;
    }
    boolean isDefaultSchema =
        !source.text.contains(".")
            || session.findTables(null, name.name).stream()
                .anyMatch(
                    table -> table.schema.equals(name.schema) && table.name.equals(name.name));
    return isDefaultSchema ? name.name : name.schema + "." + name.name;
  }

  List<String> getPrimaryKey() {
    return indexed.stream()
        .filter(column -> column.primaryKey)
        .map(column -> column.name)
        .collect(toList());
  }

  /** Returns the columns that support index range scans, the primary key's first. */
  List<String> getLeadingColumns() {
    return indexed.stream()
        .filter(column -> column.leading)
        .sorted((a, b) -> Boolean.compare(b.primaryKey, a.primaryKey))
        .map(column -> column.name)
        .distinct()
        .collect(toList());
  }

  long estimateRows(DatabaseSession session) throws SQLException {
    return session.estimateRows("select 1 from " + session.getDialect().quoteTable(name), name);
  }

  private static String suggestName(String text, DatabaseSession session) throws SQLException {
    if (session.getFiles() != null) {
      return Suggestion.suggestName(
          text, session.listBaseTables(null).stream().map(table -> table.name).collect(toList()));
    }
    QualifiedName name = QualifiedName.parse(text);
    if (name == null) {
      return "";
    }
    QualifiedName.Part schema = name.getQualifier();
    List<TableName> tables = session.findTables(schema == null ? null : schema.text, null);
    return Suggestion.suggestName(
        name.getLastPart().text, tables.stream().map(table -> table.name).collect(toList()));
  }
}
