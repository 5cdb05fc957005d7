package io.tieout.connectors.dataset;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.NativeHash;
import io.tieout.connectors.sql.SqlText;
import io.tieout.core.equality.KeyRules;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.Step;
import io.tieout.core.plan.BaseTable;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.TableLocking;
import io.tieout.core.plan.UnreadableColumns;
import io.tieout.core.replication.DatabaseIdentity;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A dataset bound to real tables. It holds no connection, and any thread may use it. */
public final class Relation {
  private static final int SAMPLE_ROWS = 10_000;
  private static final int FEW_GROUPS_THRESHOLD = SAMPLE_ROWS / 10;

  private static final Pattern SELECT = Pattern.compile("(?i)\\bselect\\b");

  final List<SelectStep> steps;
  final List<PartitionStrategy> splits;

  private Relation(List<SelectStep> steps, List<PartitionStrategy> splits) {
    this.steps = List.copyOf(steps);
    this.splits = List.copyOf(splits);
  }

  /** Validates every table, column and SQL fragment against the database. */
  public static Relation bind(DatasetQuery query, DatabaseSession session) throws SQLException {
    return bind(query, List.of(), session);
  }

  private static Relation bind(
      DatasetQuery query, List<KeyRuleGrouping> keyRules, DatabaseSession session)
      throws SQLException {
    SqlProbe probe = new SqlProbe(session, new SqlText(session.getDialect(), query.variables));
    Dataset dataset = query.dataset;
    if (session.getFiles() == null && dataset.files.hasAnyOption()) {
      throw dataset.connection.toError(
          "Fields such as `delimiter`, `encoding` and `formats` apply to files, but `"
              + dataset.connection
              + "` is a database.");
    }
    FromBinder inputs = new FromBinder(probe, dataset);
    List<SelectStep> steps = new ArrayList<>();
    List<PartitionStrategy> splits = List.of();
    for (int i = 0; i < dataset.steps.size(); i++) {
      Step step = dataset.steps.get(i);
      FromClause from =
          i == 0
              ? inputs.bindStep(step)
              : inputs.bindStep(step, steps.get(i - 1), dataset.steps.get(i - 1).name);
      int stepIndex = i;
      SelectStep select =
          new SelectBinder(probe, from, step, dataset)
              .bindStep(
                  keyRules.stream().filter(rule -> rule.stepIndex == stepIndex).collect(toList()));
      splits =
          i == 0
              ? PartitionStrategy.of(select, session)
              : PartitionStrategy.propagateSplits(splits, select, session);
      steps.add(select);
    }
    return new Relation(steps, splits);
  }

  /** Rebinds {@code query} with {@code rules} applied before grouping, where that is needed. */
  public Relation applyKeyRules(DatasetQuery query, KeyRules rules, DatabaseSession session)
      throws SQLException {
    List<KeyRuleGrouping> groupings = KeyRuleGrouping.findAll(this, rules);
    return groupings.isEmpty() ? this : bind(query, groupings, session);
  }

  /** Whether the reader must merge the groups whose keys the rules make equal. */
  public boolean needsGroupMerge(KeyRules rules) {
    return !rules.getPairs().isEmpty() && rules.areAllKeysPlain() && getLastStep().isMergeable();
  }

  public String toSql() {
    return getLastStep().toSql(null);
  }

  public List<Column> getColumns() {
    return getLastStep().getColumns();
  }

  public UnreadableColumns getUnreadableColumns() {
    return getLastStep().unreadableColumns;
  }

  public DatasetMetadata readMetadata(DatabaseSession session, DatabaseIdentity database)
      throws SQLException {
    NativeHash hash = session.getDialect().getNativeHash();
    ResolvedTable first = steps.get(0).from.first.table;
    return new DatasetMetadata(
        session.describeServer(),
        session.engine.id,
        hash == null ? "" : hash.getScheme(),
        getColumns(),
        getUnreadableColumns(),
        findPrimaryKey(),
        first == null ? session.estimateRows(toSql()) : session.estimateRows(toSql(), first.name),
        getLastStep().grouped,
        hasFewGroups(session),
        isWholeTable(),
        splits.stream().map(split -> split.partitionColumn).collect(toList()),
        toSql(),
        findBaseTable(session),
        first == null ? null : first.findCanonicalName(session),
        database,
        readLocking(session),
        session.listInferred());
  }

  /** Whether a scan locks out the writers of one of its tables. */
  public boolean blocksWriters() {
    return steps.stream()
        .flatMap(step -> step.from.getTables().stream())
        .anyMatch(table -> table.blocksWriters);
  }

  /** Only a dataset that reads one table and nothing else has that table's version. */
  private TableLocking readLocking(DatabaseSession session) throws SQLException {
    if (!blocksWriters()) {
      return TableLocking.NONE;
    }
    ResolvedTable first = steps.get(0).from.first.table;
    boolean readsOneTable =
        steps.stream().allMatch(step -> step.from.joins.isEmpty())
            && SELECT.matcher(toSql()).results().count() == steps.size();
    return first != null && readsOneTable
        ? session.readTableLocking(first.name)
        : new TableLocking(true, "", false);
  }

  private @Nullable BaseTable findBaseTable(DatabaseSession session) throws SQLException {
    SelectStep step = getLastStep();
    ResolvedTable table = step.from.first.table;
    if (table == null
        || session.getFiles() != null
        || steps.size() > 1
        || step.mergesRows
        || !step.from.joins.isEmpty()) {
      return null;
    }
    List<String> names =
        step.items.stream()
            .map(item -> item.field)
            .filter(Objects::nonNull)
            .distinct()
            .map(field -> session.getDialect().quote(field.column.name))
            .collect(toList());
    if (names.size() < step.items.size()
        || (table.getPrimaryKey().isEmpty() && session.isView(table.name))) {
      return null;
    }
    return new BaseTable(
        session.getDialect().quoteTable(table.name), names, !step.from.isWholeInput());
  }

  SelectStep getLastStep() {
    return steps.get(steps.size() - 1);
  }

  /** Whether each row is one row of one table. */
  boolean isWholeTable() {
    return steps.size() == 1 && getLastStep().from.isWholeTable() && !getLastStep().mergesRows;
  }

  /** Whether each row is one row of one table, although a condition may leave some out. */
  boolean isFilteredTable() {
    SelectStep step = getLastStep();
    return steps.size() == 1
        && step.from.first.table != null
        && step.from.joins.isEmpty()
        && !step.mergesRows
        && !step.windowed;
  }

  /** Traces the first table's primary key through the renames of each step. */
  private List<String> findPrimaryKey() {
    StepInput first = steps.get(0).from.first;
    List<String> key = first.table == null ? List.of() : first.table.getPrimaryKey();
    for (SelectStep step : steps) {
      List<String> outputKey = new ArrayList<>();
      for (StepInput.InputColumn field : step.from.first.findColumns(key)) {
        step.items.stream()
            .filter(item -> field.equals(item.field))
            .limit(1)
            .forEach(item -> outputKey.add(item.column.name));
      }
      key = outputKey.size() == key.size() ? outputKey : List.of();
      if (step.grouped && !step.equals(getLastStep())) {
        key =
            step.items.stream()
                .filter(SelectItem::isNonAggregate)
                .map(item -> item.column.name)
                .collect(toList());
      }
    }
    return key;
  }

  private boolean hasFewGroups(DatabaseSession session) throws SQLException {
    // Sampling the output of an earlier aggregate would run all of it.
    if (!getLastStep().grouped || steps.stream().filter(step -> step.mergesRows).count() > 1) {
      return false;
    }
    FileScans files = FileScans.find(this, session);
    if (files != null) {
      return files.countGroups(SAMPLE_ROWS) <= FEW_GROUPS_THRESHOLD;
    }
    long[] groupCount = new long[1];
    session.streamRows(
        getLastStep().buildGroupCount(SAMPLE_ROWS),
        List.of(LogicalType.INTEGER),
        row -> groupCount[0] = row.getLong(0));
    return groupCount[0] <= FEW_GROUPS_THRESHOLD;
  }
}
