package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.FileTables;
import io.tieout.connectors.dialect.RowSelection;
import io.tieout.core.cell.CellSyntax;
import io.tieout.core.equality.TextParser;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A file's table in H2, with the columns that its dataset uses. It stays empty, serving only to
 * check SQL, until a query needs rows.
 */
final class H2TableCopy {
  private static final int ROWS_PER_COMMIT = 1000;

  /** H2 holds every group in memory, unless an index brings each group's rows together. */
  private static final int MAX_IN_MEMORY_GROUPS = 20_000;

  /** The table name in SQL. */
  final String name;

  final FileTable table;
  final TableSchema schema;
  final TableScanner scanner;
  final List<Column> columns;
  private final List<Column> stored;
  private final List<Column> joined;
  private final List<Column> grouped;
  private final Set<Long> groups = new HashSet<>();

  H2TableCopy(String name, FileTable table, TableSchema schema, DatasetSql usage) {
    this.name = name;
    this.table = table;
    this.schema = schema;
    this.scanner = new TableScanner(table, schema);
    this.columns = schema.columns;
    this.stored =
        columns.stream().filter(column -> usage.readsColumn(column.name)).collect(toList());
    this.joined = stored.stream().filter(column -> usage.joinsOn(column.name)).collect(toList());
    this.grouped = stored.stream().filter(column -> usage.groupsBy(column.name)).collect(toList());
  }

  void createTable(Statement owner) throws SQLException {
    List<String> definitions = new ArrayList<>();
    for (Column column : stored) {
      List<String> names = toSqlColumns(List.of(column));
      definitions.add(names.get(0) + " " + schema.getSqlType(column));
      names.stream().skip(1).forEach(raw -> definitions.add(raw + " varchar invisible"));
    }
    owner.execute("create table " + getSqlName() + " (" + String.join(", ", definitions) + ")");
    owner.execute("grant select on " + getSqlName() + " to " + TemporaryH2Database.READER);
  }

  void loadRows(Connection owner, Runnable checkCancelled) throws SQLException {
    schema.requireCompleteFormats();
    List<String> names = toSqlColumns(stored);
    String sql =
        String.format(
            "insert into %s (%s) values (%s)",
            getSqlName(),
            String.join(", ", names),
            String.join(", ", Collections.nCopies(names.size(), "?")));
    try (Statement statement = owner.createStatement();
        PreparedStatement insert = owner.prepareStatement(sql)) {
      // An earlier attempt may have loaded some of the rows.
      statement.execute("truncate table " + getSqlName());
      owner.setAutoCommit(false);
      long[] count = {0};
      table.readRows(
          0,
          table.endAddress,
          RowSelection.of(stored.stream().mapToInt(column -> column.position).toArray()),
          row -> {
            checkCancelled.run();
            countGroup(row);
            try {
              bindRow(insert, row);
              insert.executeUpdate();
              if (++count[0] % ROWS_PER_COMMIT == 0) {
                owner.commit();
              }
              return true;
            } catch (SQLException e) {
              throw new FileEngine()
                  .createExceptionClassifier()
                  .classify(e, "Cannot copy `" + table.name + "` to a temporary database", 0);
            }
          });
      owner.commit();
    }
  }

  /** Building indexes after the load is many times faster than maintaining them per row. */
  void createIndexes(Statement owner) throws SQLException {
    for (Column column : joined) {
      owner.execute(
          "create index on " + getSqlName() + " (" + H2Dialect.INSTANCE.quote(column.name) + ")");
    }
    if (groups.size() > MAX_IN_MEMORY_GROUPS) {
      // A covering index avoids random reads of the table.
      Set<String> covering = new LinkedHashSet<>(toSqlColumns(grouped));
      covering.addAll(toSqlColumns(stored));
      owner.execute("create index on " + getSqlName() + " (" + String.join(", ", covering) + ")");
    }
  }

  private void countGroup(Row row) {
    if (groups.size() <= MAX_IN_MEMORY_GROUPS) {
      long hash = 0;
      for (Column column : grouped) {
        hash = hash * 1_000_003 + Objects.hashCode(row.render(stored.indexOf(column), column.kind));
      }
      groups.add(hash);
    }
  }

  private void bindRow(PreparedStatement insert, Row row) throws SQLException {
    int parameter = 1;
    for (int index = 0; index < stored.size(); index++) {
      Column column = stored.get(index);
      String cell = row.render(index, column.kind);
      if (column.file != null && FileTables.hasRawColumn(column)) {
        LogicalType kind = column.file.sqlType;
        insert.setObject(
            parameter++,
            cell == null ? null : parseCell(cell, column.file.getSyntaxFor(kind), kind));
      }
      if (column.kind == LogicalType.BINARY && cell != null) {
        insert.setBytes(parameter++, ((Value.BinaryValue) row.get(index)).bytes);
      } else {
        // H2 converts the output form to the column's type.
        insert.setString(parameter++, cell);
      }
    }
  }

  private @Nullable Object parseCell(String cell, CellSyntax syntax, LogicalType kind) {
    Value value = TextParser.parse(cell, syntax, kind);
    if (value instanceof Value.TextValue) {
      throw table.parts.get(0).file.createChangedError();
    }
    return value instanceof Value.TimestampValue
        ? ((Value.TimestampValue) value).utc
        : value.toDecimal();
  }

  private String getSqlName() {
    return H2Dialect.INSTANCE.quote(name);
  }

  private static List<String> toSqlColumns(List<Column> columns) {
    List<String> names = new ArrayList<>();
    for (Column column : columns) {
      names.add(H2Dialect.INSTANCE.quote(column.name));
      if (FileTables.hasRawColumn(column)) {
        names.add(FileTables.toRawColumn(H2Dialect.INSTANCE.quote(column.name)));
      }
    }
    return names;
  }
}
