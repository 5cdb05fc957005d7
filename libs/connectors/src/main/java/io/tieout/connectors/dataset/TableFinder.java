package io.tieout.connectors.dataset;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.FileTables;
import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.TableList;
import io.tieout.core.structure.TableStructure;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

public final class TableFinder {
  private TableFinder() {}

  /** {@code text} is a possibly qualified name; errors are reported at {@code source}. */
  public static Optional<TableName> findTable(
      String text, SourceText source, DatabaseSession session) throws SQLException {
    FileTables files = session.getFiles();
    if (files != null) {
      return files.findTable(text);
    }
    QualifiedName name = QualifiedName.parse(text);
    if (name == null || name.size() > 2) {
      return Optional.empty();
    }
    QualifiedName.Part schema = name.getQualifier();
    Optional<TableName> exact =
        session.findExactTable(schema == null ? null : schema.text, name.getLastPart().text);
    if (exact.isPresent()) {
      return exact;
    }
    List<TableName> tables =
        session.findTables(schema == null ? null : schema.text, name.getLastPart().text);
    List<TableName> matches =
        name.getLastPart()
            .findMatches(
                schema == null ? tables : schema.findMatches(tables, table -> table.schema),
                table -> table.name);
    if (matches.size() > 1) {
      throw source.toError(
          String.format(
              "The table `%s` could be %s: write its name exactly.",
              source,
              matches.stream().map(session.getDialect()::quoteTable).collect(joining(" or "))));
    }
    return matches.stream().findFirst();
  }

  /** Lists the tables of {@code schema}, or of the session's default schema if it is null. */
  public static TableList listTables(@Nullable SourceText schema, DatabaseSession session)
      throws SQLException {
    String name = schema == null ? null : resolveSchema(schema, session);
    return new TableList(
        name, session.listBaseTables(name), session.findTableListRestriction(name).orElse(null));
  }

  private static String resolveSchema(SourceText schema, DatabaseSession session)
      throws SQLException {
    if (session.getFiles() != null) {
      throw schema.toError(
          "A directory of files has no `schema`. Put its path in the connection's URL.");
    }
    QualifiedName name = QualifiedName.parse(schema.text);
    List<String> matches = List.of();
    if (name != null && name.size() == 1) {
      QualifiedName.Part part = name.getLastPart();
      matches =
          part.findMatches(
              session.findTables(part.text, null).stream()
                  .map(table -> table.schema)
                  .distinct()
                  .collect(toList()),
              match -> match);
    }
    if (matches.size() != 1) {
      throw schema.toError(
          matches.isEmpty()
              ? "There is no schema `"
                  + schema
                  + "` with a table that the connection's user can see."
              : "The schema `"
                  + schema
                  + "` could be "
                  + String.join(" or ", matches)
                  + ": write its name exactly.");
    }
    return matches.get(0);
  }

  /** Null unless {@code dataset} starts from a database's table: not a query, a view or a file. */
  public static @Nullable TableStructure readStructure(
      Dataset dataset, boolean checkSequences, DatabaseSession session) throws SQLException {
    SourceText name = dataset.table;
    if (name == null || session.getFiles() != null) {
      return null;
    }
    TableName table =
        findTable(name.text, name, session)
            .orElseThrow(
                () ->
                    name.toError(
                        "The table `" + name + "` was dropped or renamed during the run."));
    if (dataset.rowSecurity) {
      session.allowRowSecurity();
    }
    return session.isView(table)
        ? null
        : session.engine.openStructureReader(session, table).readStructure(checkSequences);
  }
}
