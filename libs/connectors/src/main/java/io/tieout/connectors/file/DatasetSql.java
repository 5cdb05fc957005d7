package io.tieout.connectors.file;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.sql.Expression;
import io.tieout.connectors.sql.SqlText;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Step;
import io.tieout.core.plan.IdentifierMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A token-based analysis of how a dataset's SQL uses files and their columns. */
final class DatasetSql {
  private static final Pattern QUOTED_FILE = Pattern.compile("\"[^\"]+\\.\\w+\"");

  private static final String NAME = "(?:\\w+\\.|\"[^\"]+\"\\.)?(?:\\w+|\"[^\"]+\")";

  /** Aggregates that parse a column's cells in the column's format. */
  private static final Pattern TOTAL =
      Pattern.compile("(?i)\\b(?:sum|avg|count)\\s*\\(\\s*(?:distinct\\s+)?" + NAME + "\\s*\\)");

  /** A column in {@code min}, {@code max}, {@code between} or an ordering comparison. */
  private static final Pattern ORDERED =
      Pattern.compile(
          String.format(
              "(?i)\\b(?:min|max)\\s*\\(\\s*(%1$s)\\s*\\)|(?:<|(?<!<)>)=?\\s*(%1$s)|(%1$s)(?=\\s*(?:<(?!>)|>|(?:not\\s+)?between\\b))",
              NAME));

  private final Dataset dataset;
  private final SqlText text = new SqlText(H2Dialect.INSTANCE, List.of());

  DatasetSql(Dataset dataset) {
    this.dataset = dataset;
  }

  /** The names in the query that could be files: quoted, and with an extension. */
  List<String> findQueryFiles() {
    String query = dataset.query == null ? "" : dataset.query.text;
    return QUOTED_FILE.matcher(query).results().map(match -> match.group()).collect(toList());
  }

  /** Whether the dataset may need the column at all. */
  boolean readsColumn(String column) {
    return dataset.query != null || dataset.steps.get(0).columns.isEmpty() || namesColumn(column);
  }

  /** Whether the dataset may return the columns that it does not name. */
  boolean selectsAll() {
    return dataset.steps.stream().allMatch(step -> step.columns.isEmpty());
  }

  boolean namesColumn(String column) {
    return computesWith(column)
        || dataset.steps.stream()
            .flatMap(step -> step.listNamedOutputs().stream())
            .anyMatch(output -> isPassThrough(output, column) || mayName(output, column));
  }

  /** A listed name may match loosely, and an expression may be a name that needs quotes. */
  private static boolean mayName(Step.Output output, String column) {
    String source = (output.expression == null ? output.name : output.expression).text;
    QualifiedName name = QualifiedName.parse(source);
    return Stream.of(source, name == null ? source : name.getLastPart().text)
        .anyMatch(candidate -> IdentifierMatcher.indexOf(candidate, List.of(column)) >= 0);
  }

  /** Whether {@code column}, under any alias, is used other than in a plain projection. */
  boolean computesWith(String column) {
    return referencesColumn(dataset.query, column)
        || usesColumn(column, DatasetSql::getConditions, UnaryOperator.identity());
  }

  /** Whether the dataset seems only to project or aggregate {@code columns}. */
  boolean isPlain(List<String> columns) {
    return dataset.query == null
        && dataset.steps.stream().flatMap(DatasetSql::getConditions).findAny().isEmpty()
        && columns.stream().noneMatch(column -> derivesFrom(column) && !ordersBy(column));
  }

  /** Whether an expression other than a total is computed from {@code column}. */
  boolean derivesFrom(String column) {
    return referencesColumn(dataset.query, column)
        || usesColumn(
            column,
            step -> Stream.empty(),
            sql -> new SourceText(TOTAL.matcher(sql.text).replaceAll("0"), sql.line));
  }

  /** Whether a result depends on the sort order of the column's values. */
  boolean ordersBy(String column) {
    return (dataset.query != null && referencesColumn(extractOrderedNames(dataset.query), column))
        || usesColumn(
            column,
            step -> getConditions(step).map(DatasetSql::extractOrderedNames),
            DatasetSql::extractOrderedNames);
  }

  private static SourceText extractOrderedNames(SourceText sql) {
    String names =
        ORDERED
            .matcher(sql.text.replaceAll("'[^']*'", "0"))
            .results()
            .flatMap(match -> Stream.of(match.group(1), match.group(2), match.group(3)))
            .filter(Objects::nonNull)
            .collect(joining(" "));
    return new SourceText("0 " + names, sql.line);
  }

  /** Traces {@code column} through the steps. {@code relevantPart} filters each expression. */
  private boolean usesColumn(
      String column,
      Function<Step, Stream<SourceText>> conditions,
      UnaryOperator<SourceText> relevantPart) {
    List<String> names = new ArrayList<>(List.of(column));
    boolean computes = false;
    for (Step step : dataset.steps) {
      List<SourceText> fragments = conditions.apply(step).collect(toList());
      for (Step.Output output : step.listNamedOutputs()) {
        if (names.stream().anyMatch(name -> isPassThrough(output, name))) {
          names.add(output.name.text);
        } else if (output.expression != null) {
          fragments.add(relevantPart.apply(output.expression));
        }
      }
      computes |=
          fragments.stream()
              .anyMatch(sql -> names.stream().anyMatch(n -> referencesColumn(sql, n)));
    }
    return computes;
  }

  /** Whether {@code column} may be a join key, which needs an index to avoid full scans. */
  boolean joinsOn(String column) {
    boolean queryJoins =
        dataset.query != null
            && (findQueryFiles().size() > 1 || text.getTokenSet(dataset.query).contains("join"));
    return (queryJoins && referencesColumn(dataset.query, column))
        || dataset.steps.stream()
            .flatMap(step -> step.joins.stream())
            .anyMatch(join -> referencesColumn(join.on, column));
  }

  /** Whether the first step groups by {@code column}. */
  boolean groupsBy(String column) {
    Step step = dataset.steps.get(0);
    boolean groups =
        step.distinct
            || step.having != null
            || step.listNamedOutputs().stream()
                .flatMap(output -> Stream.ofNullable(output.expression))
                .anyMatch(sql -> !new Expression(sql, text, false).aggregates.isEmpty());
    return groups
        && (step.columns.isEmpty()
            || step.columns.stream().anyMatch(output -> isPassThrough(output, column)));
  }

  private static Stream<SourceText> getConditions(Step step) {
    return Stream.concat(
            Stream.of(step.where, step.having), step.joins.stream().map(join -> join.on))
        .filter(Objects::nonNull);
  }

  private static boolean isPassThrough(Step.Output output, String column) {
    String source = (output.expression == null ? output.name : output.expression).text;
    QualifiedName name = QualifiedName.parse(source);
    return source.equalsIgnoreCase(column)
        || (name != null
            && source.matches(NAME)
            && name.getLastPart().text.equalsIgnoreCase(column));
  }

  private boolean referencesColumn(@Nullable SourceText sql, String column) {
    if (sql == null) {
      return false;
    }
    Set<String> tokens = text.getTokenSet(sql);
    String name = column.toLowerCase(Locale.ROOT);
    return Stream.of(name, H2Dialect.INSTANCE.quote(name), "`" + name + "`")
        .anyMatch(tokens::contains);
  }
}
