package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dataset.StepInput.InputColumn;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.LoggedTable;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TransactionLog;
import io.tieout.connectors.sql.SqlDeterminism;
import io.tieout.connectors.sql.SqlText;
import io.tieout.core.incremental.KeyTrace;
import io.tieout.core.incremental.WatchedTable;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Step;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Traces columns of a dataset to a logged column of each of its tables.
 *
 * <p>In {@code vbak join vbap on vbap.vbeln = vbak.vbeln}, grouped by {@code vbak.vkorg} and {@code
 * vbak.vbeln}, a change to a row of either table can affect only the groups with that row's {@code
 * vbeln}. {@code vkorg} cannot be traced, because {@code vbap} lacks it.
 */
public final class KeyTracer {
  private final DatasetQuery query;
  private final Relation relation;
  private final DatabaseSession session;
  private final Map<StepInput, LoggedTable> tables = new LinkedHashMap<>();

  public KeyTracer(DatasetQuery query, Relation relation, DatabaseSession session) {
    this.query = query;
    this.relation = relation;
    this.session = session;
  }

  /** With no {@code positions}, it only checks that the log lists every change to the dataset. */
  public KeyTrace traceColumns(List<Integer> positions, TransactionLog log) throws SQLException {
    Optional<String> obstacle = findDatasetObstacle();
    obstacle = obstacle.isPresent() ? obstacle : log.findObstacle();
    if (obstacle.isEmpty()) {
      inspectTables(log);
      obstacle =
          tables.values().stream()
              .map(table -> table.obstacle)
              .filter(Objects::nonNull)
              .findFirst()
              .or(this::findUnstableSql);
    }
    if (obstacle.isPresent()) {
      return KeyTrace.ofObstacle(obstacle.get());
    }
    Map<Integer, Map<StepInput, Column>> traced = new LinkedHashMap<>();
    for (int position : positions) {
      Map<StepInput, Column> columns = new HashMap<>();
      traceColumn(relation.steps.size() - 1, position, columns);
      if (columns.size() == tables.size()) {
        traced.put(position, columns);
      }
    }
    if (traced.isEmpty() && !positions.isEmpty()) {
      return KeyTrace.ofObstacle(formatUntracedKeys());
    }
    List<WatchedTable> watched = new ArrayList<>();
    for (StepInput input : tables.keySet()) {
      TableName name = requireNonNull(input.table).name;
      watched.add(
          new WatchedTable(
              name.schema,
              name.name,
              traced.values().stream().map(columns -> columns.get(input)).collect(toList())));
    }
    return new KeyTrace(null, List.copyOf(traced.keySet()), watched, log.canMissChanges());
  }

  private String formatUntracedKeys() {
    String label = query.dataset.getLabel();
    return tables.size() == 1
        ? "No key of "
            + label
            + " is a column that the log lists: one of a supported type that is neither computed nor, on PostgreSQL, outside the replica identity."
        : "No key of "
            + label
            + " is a logged column of each joined table. Each join must equate it exactly, and on PostgreSQL each replica identity must hold it.";
  }

  private Optional<String> findDatasetObstacle() {
    Dataset dataset = query.dataset;
    if (dataset.query != null) {
      return Optional.of(
          "The log cannot show which rows of a `query` changed. Use `table`, with `join`, `where` and `columns`.");
    }
    return dataset.rowSecurity
        ? Optional.of(
            "Row-level security can hide or show rows of "
                + dataset.getLabel()
                + " without a change to them.")
        : Optional.empty();
  }

  private void inspectTables(TransactionLog log) throws SQLException {
    for (SelectStep step : relation.steps) {
      for (StepInput input : listInputs(step.from)) {
        if (input.table != null) {
          tables.put(input, log.inspectTable(input.table.name));
        }
      }
    }
  }

  private static List<StepInput> listInputs(FromClause from) {
    return Stream.concat(Stream.of(from.first), from.joins.stream().map(join -> join.input))
        .collect(toList());
  }

  private Optional<String> findUnstableSql() {
    List<SourceText> fragments = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int index = 0; index < relation.steps.size(); index++) {
      Step step = query.dataset.steps.get(index);
      FromClause from = relation.steps.get(index).from;
      listInputs(from).forEach(input -> names.add(input.name.toLowerCase(Locale.ROOT)));
      from.getColumns().forEach(field -> names.add(field.column.name.toLowerCase(Locale.ROOT)));
      step.joins.forEach(join -> fragments.add(join.on));
      Stream.of(step.where, step.having).filter(Objects::nonNull).forEach(fragments::add);
      step.listNamedOutputs().stream()
          .map(output -> output.expression)
          .filter(
              expression ->
                  expression != null
                      && from.getColumns().stream()
                          .noneMatch(field -> field.column.name.equals(expression.text)))
          .forEach(fragments::add);
    }
    tables
        .values()
        .forEach(table -> table.virtualColumnSql.forEach(sql -> fragments.add(SourceText.of(sql))));
    SqlText text = new SqlText(session.getDialect(), query.variables);
    return fragments.stream()
        .flatMap(sql -> SqlDeterminism.findUnstableToken(sql, text, names).stream())
        .findFirst()
        .map(
            token ->
                "The SQL of "
                    + query.dataset.getLabel()
                    + " uses `"
                    + token
                    + "`, whose result may change while a row does not.");
  }

  /**
   * Adds a logged column of each table, up to the step at {@code stepIndex}, that equals its output
   * {@code position}.
   */
  private void traceColumn(int stepIndex, int position, Map<StepInput, Column> columns) {
    SelectStep step = relation.steps.get(stepIndex);
    InputColumn output = step.items.get(position).field;
    if (output == null || output.input.optional || step.windowed) {
      return;
    }
    for (InputColumn field : findEqualColumns(output, step.from)) {
      LoggedTable table = tables.get(field.input);
      if (table == null) {
        traceColumn(stepIndex - 1, field.input.fields.indexOf(field), columns);
      } else if (table.columns.contains(field.column.name)) {
        columns.putIfAbsent(field.input, field.column);
      }
    }
  }

  /** The condition of a left join holds only for the rows of the table that it joins. */
  private Set<InputColumn> findEqualColumns(InputColumn start, FromClause from) {
    Set<InputColumn> equalColumns = new LinkedHashSet<>(List.of(start));
    for (int previousCount = 0; previousCount < equalColumns.size(); ) {
      previousCount = equalColumns.size();
      for (FromClause.Join join : from.joins) {
        for (List<InputColumn> pair : join.equalities) {
          for (int side = 0; side < 2; side++) {
            InputColumn candidate = pair.get(side);
            if (equalColumns.contains(pair.get(1 - side))
                && (!join.input.optional || candidate.input.equals(join.input))
                && hasExactEquality(candidate, start)) {
              equalColumns.add(candidate);
            }
          }
        }
      }
    }
    return equalColumns;
  }

  /** A collation that ignores case or padding joins rows whose keys differ. */
  private boolean hasExactEquality(InputColumn first, InputColumn second) {
    Column column = first.column;
    if (column.kind == LogicalType.INTEGER || column.kind == LogicalType.DECIMAL) {
      return second.column.kind == LogicalType.INTEGER || second.column.kind == LogicalType.DECIMAL;
    }
    return column.typeName.equals(second.column.typeName)
        && (column.kind == LogicalType.BINARY
            || session.getDialect().toExact(first.sql, column).equals(first.sql));
  }
}
