package io.tieout.connectors.dataset;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dataset.StepInput.InputColumn;
import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.sql.JoinCondition;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.UnreadableColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A step's FROM and WHERE clauses: its inputs, their columns, and how they are joined. */
final class FromClause {
  static final class Join {
    final StepInput input;
    final String sql;
    /** Pairs of columns that its condition requires to be equal. */
    final List<List<InputColumn>> equalities;

    Join(StepInput input, String sql, List<List<InputColumn>> equalities) {
      this.input = input;
      this.sql = sql;
      this.equalities = equalities;
    }
  }

  final StepInput first;
  final List<Join> joins = new ArrayList<>();
  private final Function<RangeRestriction, String> firstSql;

  private @Nullable String where;

  FromClause(StepInput first, Function<RangeRestriction, String> firstSql) {
    this.first = first;
    this.firstSql = firstSql;
  }

  void addJoin(StepInput input, String tableSql, String condition, String boundCondition) {
    List<List<InputColumn>> equalities = new ArrayList<>();
    String sql =
        (input.optional ? " left join " : " join ") + tableSql + " on (" + boundCondition + ")";
    joins.add(new Join(input, sql, equalities));
    JoinCondition.findEqualities(
        condition,
        (left, right) -> {
          List<InputColumn> a = findMatches(left);
          List<InputColumn> b = findMatches(right);
          if (a.size() == 1 && b.size() == 1) {
            equalities.add(List.of(a.get(0), b.get(0)));
          }
        });
  }

  void setWhere(String condition) {
    where = condition;
  }

  boolean isWholeTable() {
    return first.table != null && isWholeInput();
  }

  boolean isWholeInput() {
    return joins.isEmpty() && where == null;
  }

  String toSql(@Nullable RangeRestriction restriction) {
    StringBuilder sql = new StringBuilder(firstSql.apply(restriction));
    for (Join join : joins) {
      sql.append(join.sql);
      findCondition(join.input, restriction)
          .ifPresent(condition -> sql.append(" and ").append(condition));
    }
    List<String> conditions = new ArrayList<>();
    if (where != null) {
      conditions.add("(" + where + ")");
    }
    findCondition(first, restriction).ifPresent(conditions::add);
    return sql + (conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions));
  }

  List<InputColumn> getColumns() {
    List<InputColumn> fields = new ArrayList<>(first.fields);
    joins.forEach(join -> fields.addAll(join.input.fields));
    return fields;
  }

  UnreadableColumns getUnreadableColumns() {
    return joins.stream()
        .map(join -> join.input.unreadableColumns)
        .reduce(first.unreadableColumns, UnreadableColumns::merge);
  }

  /** Returns all columns, with only the first of two join columns that share a name. */
  List<InputColumn> getDistinctColumns() {
    return removeJoinDuplicates(getColumns());
  }

  /** Returns the column named by {@code text}, or null. */
  @Nullable InputColumn findColumn(SourceText text) {
    List<InputColumn> matches = removeJoinDuplicates(findMatches(text.text));
    if (matches.size() > 1) {
      StringJoiner names = new StringJoiner(" or ");
      matches.forEach(field -> names.add("`" + field.input.name + "." + field.column.name + "`"));
      throw text.toError(
          "The column `" + text + "` could be " + names + ": qualify it with its table.");
    }
    return matches.isEmpty() ? null : matches.get(0);
  }

  private List<InputColumn> findMatches(String text) {
    List<InputColumn> exact =
        getColumns().stream().filter(field -> field.column.name.equals(text)).collect(toList());
    QualifiedName name = QualifiedName.parse(text);
    if (!exact.isEmpty() || name == null) {
      return exact;
    }
    QualifiedName.Part table = name.getQualifier();
    return name.getLastPart()
        .findMatches(
            table == null
                ? getColumns()
                : table.findMatches(getColumns(), field -> field.input.name),
            field -> field.column.name);
  }

  private List<InputColumn> removeJoinDuplicates(List<InputColumn> fields) {
    List<InputColumn> result = new ArrayList<>(fields);
    for (Join join : joins) {
      for (List<InputColumn> pair : join.equalities) {
        int joined = pair.get(0).input.equals(join.input) ? 0 : 1;
        if (fields.containsAll(pair)
            && pair.get(0).column.name.equals(pair.get(1).column.name)
            && !pair.get(1 - joined).input.equals(join.input)) {
          result.remove(pair.get(joined));
        }
      }
    }
    return result;
  }

  private static Optional<String> findCondition(
      StepInput input, @Nullable RangeRestriction restriction) {
    return restriction == null ? Optional.empty() : restriction.findCondition(input);
  }

  List<ResolvedTable> getTables() {
    return Stream.concat(Stream.of(first), joins.stream().map(join -> join.input))
        .map(input -> input.table)
        .filter(Objects::nonNull)
        .collect(toList());
  }
}
