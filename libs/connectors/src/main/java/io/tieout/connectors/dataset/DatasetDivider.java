package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tieout.connectors.dataset.StepInput.InputColumn;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.IndexCatalog;
import io.tieout.connectors.dialect.IndexCatalog.IndexEntry;
import io.tieout.connectors.dialect.RowAddresses;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.partition.DivisionOptions;
import io.tieout.core.partition.OrderedIndex;
import io.tieout.core.plan.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the ways to divide a dataset by its first table's indexes or physical addresses. */
public final class DatasetDivider {
  private final Relation relation;
  private final DatabaseSession session;
  private final StepInput input;

  public DatasetDivider(Relation relation, DatabaseSession session) {
    this.relation = relation;
    this.session = session;
    this.input = relation.steps.get(0).from.first;
  }

  /** With {@code hasKeyRules}, groups that the database would keep apart may have to be merged. */
  public DivisionOptions listOptions(boolean hasKeyRules) throws SQLException {
    FileScans files = FileScans.find(relation, session);
    if (files != null && !(hasKeyRules && relation.getLastStep().grouped)) {
      return files.listDivisions(session.estimateRows(relation.toSql()));
    }
    ResolvedTable table = input.table;
    if (table == null
        || session.getDialect().getIndexCatalog() == null
        || (hasKeyRules && relation.steps.stream().anyMatch(step -> step.mergesRows))) {
      return DivisionOptions.NONE;
    }
    RowAddresses addresses = session.getDialect().getRowAddresses();
    long endAddress = addresses == null ? 0 : addresses.findEndAddress(session, table.name);
    List<OrderedIndex> indexes = new ArrayList<>();
    for (List<IndexEntry> entries : listIndexes(input)) {
      List<OrderedIndex.KeyPart> parts = findUsableParts(entries);
      if (!parts.isEmpty()) {
        List<String> names = parts.stream().map(part -> part.name).collect(toList());
        boolean clustered =
            addresses != null && endAddress > 0
                ? addresses.isClustered(
                    session, table.name, names, Math.max(1, table.estimateRows(session)))
                : entries.get(0).clustered;
        indexes.add(
            new OrderedIndex(
                parts, entries.get(0).unique && parts.size() == entries.size(), clustered));
      }
    }
    PartitionStrategy byAddress = endAddress == 0 ? null : findStrategy(List.of()).orElse(null);
    return new DivisionOptions(
        indexes,
        byAddress == null ? 0 : endAddress,
        byAddress != null && !byAddress.partitionColumn.wholeRows,
        session.estimateRows(
            "select 1 from " + relation.steps.get(0).from.toSql(null), table.name));
  }

  /** {@code names} are columns of the first table; none stands for its physical addresses. */
  PartitionStrategy requireStrategy(List<String> names) throws SQLException {
    return findStrategy(names).orElseThrow(this::createAlteredError);
  }

  List<InputColumn> findFields(List<String> names) {
    List<InputColumn> fields = input.findColumns(names);
    if (fields.size() < names.size()) {
      throw createAlteredError();
    }
    return fields;
  }

  static List<Column> toColumns(List<InputColumn> fields) {
    return fields.stream().map(field -> field.column).collect(toList());
  }

  ResolvedTable getTable() {
    return requireNonNull(input.table);
  }

  /** A joined table is restricted by the first column alone, so then only that column is usable. */
  private List<OrderedIndex.KeyPart> findUsableParts(List<IndexEntry> entries) throws SQLException {
    List<OrderedIndex.KeyPart> parts = new ArrayList<>();
    for (IndexEntry entry : entries) {
      PartitionStrategy split =
          entry.ordering == null || input.findColumns(List.of(entry.column)).isEmpty()
              ? null
              : findStrategy(List.of(entry.column)).orElse(null);
      if (split == null) {
        break;
      }
      parts.add(
          new OrderedIndex.KeyPart(
              entry.column, requireNonNull(entry.ordering), split.partitionColumn.columns));
      if (parts.size() == 1 && split.fields.size() > 1) {
        break;
      }
    }
    return parts;
  }

  private Optional<PartitionStrategy> findStrategy(List<String> names) throws SQLException {
    RowAddresses addresses = session.getDialect().getRowAddresses();
    InputColumn field =
        names.isEmpty()
            ? input.createSystemColumn(requireNonNull(addresses).getColumnName())
            : findFields(names).get(0);
    Set<InputColumn> sameOrder = names.size() == 1 ? findJoinedColumnsInSameOrder(field) : Set.of();
    return PartitionStrategy.trace(relation.steps, field, sameOrder::contains, session)
        .filter(split -> names.isEmpty() || split.partitionColumn.wholeRows);
  }

  /** The columns of joined tables that lead an index with the same ordering as {@code field}. */
  private Set<InputColumn> findJoinedColumnsInSameOrder(InputColumn field) throws SQLException {
    Set<InputColumn> columns = new HashSet<>();
    for (FromClause.Join join : relation.steps.get(0).from.joins) {
      Set<String> orderings =
          listIndexes(input).stream()
              .map(entries -> entries.get(0))
              .filter(entry -> entry.column.equals(field.column.name))
              .map(entry -> entry.ordering)
              .filter(ordering -> ordering != null && !ordering.isEmpty())
              .collect(toSet());
      for (List<IndexEntry> entries : listIndexes(join.input)) {
        if (orderings.contains(entries.get(0).ordering)) {
          columns.addAll(join.input.findColumns(List.of(entries.get(0).column)));
        }
      }
    }
    return columns;
  }

  private Collection<List<IndexEntry>> listIndexes(StepInput table) throws SQLException {
    IndexCatalog catalog = requireNonNull(session.getDialect().getIndexCatalog());
    return catalog.listEntries(session, requireNonNull(table.table).name).stream()
        .collect(Collectors.groupingBy(entry -> entry.index, LinkedHashMap::new, toList()))
        .values();
  }

  private UserErrorException createAlteredError() {
    return new UserErrorException(
        "The table `"
            + getTable().name.name
            + "`, or a table joined to it, was altered during the run.");
  }
}
