package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.FileTables;
import io.tieout.connectors.dialect.NativeHash;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.KeyRanges;
import io.tieout.core.partition.RangeBoundaries;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.Rollup;
import io.tieout.core.task.ScanSpec;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Builds the SQL of a scan, pushing down all that the database can compute exactly. */
public final class ScanWriter {
  /** JIT compilation time grows superlinearly with the number of hashed columns. */
  private static final int MAX_JIT_COLUMNS = 32;

  private static final int MIN_JIT_ROWS = 1_000_000;

  /** More buckets would exceed the default memory for grouping, so each row is sent instead. */
  private static final int MAX_GROUPED_BUCKETS = 1 << 14;

  /** The approximate number of keys in one list of hashes. */
  private static final int KEYS_PER_LIST = 1024;

  private static final int MAX_LISTS = 4096;
  private static final int KEYS_PER_FILTERED_LIST = 1 << 16;
  private static final int MAX_FILTERED_LISTS = 8;
  private static final Column LIST = Column.ofComputed("list", LogicalType.BINARY);

  private final Relation relation;
  private final ComparisonSpec spec;
  private final ScanSpec scan;
  private final DatabaseSession session;
  private final Projection projection;

  public ScanWriter(
      Relation relation, ComparisonSpec spec, ScanSpec scan, DatabaseSession session) {
    this.relation = relation;
    this.spec = spec;
    this.scan = scan;
    this.session = session;
    this.projection = new Projection(session);
  }

  public Scan buildScan() throws SQLException {
    requireUnchangedColumns();
    if (hashesManyRows() && spec.mapping.significantCount <= MAX_JIT_COLUMNS) {
      session.expectLongScan(spec.coalesced);
    }
    if (spec.rollup != null && (spec.nativeHashes || !spec.rollup.fingerprinted)) {
      return buildGroupScan(spec.rollup);
    }
    if (spec.buckets != null && spec.nativeHashes) {
      return buildHashScan(spec.buckets);
    }
    boolean displayed = spec.buckets == null && spec.rollup == null;
    List<Column> columns = new ArrayList<>();
    for (ColumnPair pair : displayed ? spec.mapping.pairs : spec.mapping.getSignificantPairs()) {
      Column planned = pair.get(scan.side);
      // A file's planned column can have an inferred type that this relation did not need.
      Column column = planned.file == null ? planned : relation.getColumns().get(planned.position);
      columns.add(column);
      projection.addColumn(column, this::toReference);
    }
    FileScans files = FileScans.find(relation, session);
    return files != null
        ? files.createScan(columns, spec, scan.filter)
        : createScan(Scan.Form.ROWS);
  }

  /**
   * The planner's estimate of the rows that the database aggregates or filters by hash for this
   * scan; 0 if it does neither.
   */
  public long estimateInputRows() throws SQLException {
    boolean reduced =
        spec.rollup != null
            || scan.filter.hashes != null
            || relation.steps.stream().anyMatch(step -> step.mergesRows);
    if (!reduced || scan.filter.keys != null || session.getFiles() != null) {
      return 0;
    }
    FromClause from = relation.steps.get(0).from;
    ResolvedTable table = from.first.table;
    long rowCount = 0;
    for (RangeRestriction restriction : getRestrictions()) {
      String query = "select 1 from " + from.toSql(restriction);
      rowCount +=
          table == null ? session.estimateRows(query) : session.estimateRows(query, table.name);
    }
    return rowCount;
  }

  /** True for a coalesced partition, and for a hash scan of a whole side or of a long slice. */
  private boolean hashesManyRows() {
    boolean byHash =
        (spec.buckets != null && !spec.buckets.isSingle()) || scan.filter.hashes != null;
    KeyRanges ranges = scan.filter.ranges;
    RangeBoundaries boundaries = scan.filter.boundaries;
    boolean isLong =
        ranges == null
            || (boundaries != null
                && boundaries.isPhysical()
                && ranges.toValues().length * boundaries.rowsPerRange >= MIN_JIT_ROWS);
    return spec.coalesced || (spec.nativeHashes && byHash && isLong);
  }

  private Scan buildHashScan(Buckets buckets) throws SQLException {
    String rowHash = buildHash(spec.mapping.getSignificantPairs());
    if (buckets.isSingle()) {
      projection.addInteger("0").addInteger("count(*)").addHashSum("sum(" + rowHash + ")");
      return createScan(
          Scan.Form.RANGE_SUMS,
          relation.getLastStep().items,
          from -> projection.toSql() + from + " having count(*) > 0");
    }
    if (spec.hasAddressBuckets()) {
      String sums = createBoundedRanges().buildRangeSums(rowHash, relation.getLastStep()::toSql);
      projection.addInteger("low").addInteger("count").addHashSum("sum");
      return new Scan(Scan.Form.RANGE_SUMS, List.of(sums), projection);
    }
    boolean hasOtherColumns = spec.mapping.keyCount < spec.mapping.significantCount;
    if (scan.filter.boundaries != null && hasOtherColumns && buckets.count <= MAX_GROUPED_BUCKETS) {
      String bucket = buildHash(spec.mapping.getKeyPairs()) + " & " + (buckets.count - 1);
      projection.addInteger(bucket).addInteger("count(*)").addHashSum("sum(" + rowHash + ")");
      return createScan(
          Scan.Form.RANGE_SUMS,
          relation.getLastStep().items,
          from -> projection.toSql() + from + " group by 1");
    }
    boolean byIndex = relation.isWholeTable() && scan.filter.keys == null;
    if (byIndex && buckets.strategy == Buckets.Strategy.RANGE) {
      KeyRanges ranges = buckets.splitRanges(requireNonNull(scan.filter.ranges));
      String sums = getNativeHash().buildRangeSums(ranges, rowHash, this::buildFrom);
      projection.addInteger("low").addInteger("count").addHashSum("sum");
      return new Scan(Scan.Form.RANGE_SUMS, List.of(sums), projection);
    }
    boolean canList =
        buckets.strategy == Buckets.Strategy.VALUE
            && scan.filter.keys == null
            && (byIndex || relation.isFilteredTable());
    KeyRanges listed = canList ? findListRanges() : null;
    if (listed != null) {
      String key = getRangeKeySql();
      String lists = getNativeHash().buildRangeLists(listed, key, rowHash, this::buildFrom);
      projection.add("keys", LIST).add("hashes", LIST);
      return new Scan(Scan.Form.HASH_LISTS, List.of(lists), projection);
    }
    if (buckets.strategy != Buckets.Strategy.HASH) {
      projection.addInteger(getRangeKeySql());
    } else if (hasOtherColumns) {
      projection.addInteger(buildHash(spec.mapping.getKeyPairs()));
    }
    projection.addInteger(rowHash);
    return createScan(Scan.Form.HASHES);
  }

  /**
   * Splits the scan's range into subranges whose hashes are sent as one row each, which avoids a
   * protocol message per row. Returns null unless their number and size are bounded.
   */
  private @Nullable KeyRanges findListRanges() {
    KeyRanges range = requireNonNull(scan.filter.ranges);
    boolean isLoadKey =
        spec.loadContext != null && scan.side == Side.TARGET && spec.mapping.keyCount == 1;
    if (range.size() != 1
        || !(isLoadKey || relation.splits.get(scan.partitionColumn).isPrimaryKey())) {
      return null;
    }
    // A condition could lead to a plan that repeats other work for each list.
    boolean isFiltered = !relation.isWholeTable();
    long listCount =
        Long.divideUnsigned(
            range.getHigh(0) - range.getLow(0),
            isFiltered ? KEYS_PER_FILTERED_LIST : KEYS_PER_LIST);
    return listCount > (isFiltered ? MAX_FILTERED_LISTS : MAX_LISTS)
        ? null
        : Buckets.ofAlignedRanges(range.getLow(0), range.getHigh(0), (int) listCount)
            .splitRanges(range);
  }

  private String buildFrom(UnaryOperator<String> condition) {
    PartitionStrategy split = relation.splits.get(scan.partitionColumn);
    return "(" + relation.getLastStep().toSql(new RangeRestriction(split, condition)) + ") d";
  }

  private Scan buildGroupScan(Rollup rollup) throws SQLException {
    String hash = rollup.fingerprinted ? buildHash(spec.mapping.getSignificantPairs()) : "";
    RollupWriter writer =
        new RollupWriter(spec, scan.side, session.getDialect(), this::toReference);
    List<SelectItem> items = writer.getInputs(relation.getLastStep());
    return createScan(Scan.Form.GROUPS, items, writer.buildSelect(projection, hash));
  }

  private Scan createScan(Scan.Form form) throws SQLException {
    return createScan(form, relation.getLastStep().items, from -> projection.toSql() + from);
  }

  /** {@code statement} receives the FROM and WHERE clauses. */
  private Scan createScan(Scan.Form form, List<SelectItem> items, UnaryOperator<String> statement)
      throws SQLException {
    if (scan.filter.boundaries != null && createBoundedRanges().prefersJoin()) {
      String join =
          createBoundedRanges()
              .buildJoin(restriction -> relation.getLastStep().toSql(restriction, items, true));
      return new Scan(form, List.of(statement.apply(" from " + join + buildWhere())), projection);
    }
    String tail = ") d" + buildWhere();
    List<String> statements = new ArrayList<>();
    for (RangeRestriction restriction : getRestrictions()) {
      statements.add(
          statement.apply(
              " from (" + relation.getLastStep().toSql(restriction, items, true) + tail));
    }
    return new Scan(form, statements, projection);
  }

  private BoundedRanges createBoundedRanges() {
    return new BoundedRanges(relation, scan.filter, session);
  }

  private List<RangeRestriction> getRestrictions() throws SQLException {
    if (session.getFiles() != null) {
      return FileScans.includesStart(scan.filter) ? Collections.singletonList(null) : List.of();
    }
    if (scan.filter.boundaries != null) {
      return createBoundedRanges().getRestrictions();
    }
    if (scan.filter.ranges == null) {
      return Collections.singletonList(null);
    }
    PartitionStrategy split = relation.splits.get(scan.partitionColumn);
    return RangeSql.splitIntoBatches(scan.filter.ranges).stream()
        .map(batch -> new RangeRestriction(split, key -> RangeSql.buildCondition(key, batch)))
        .collect(toList());
  }

  private String buildWhere() {
    List<String> conditions = new ArrayList<>();
    ScanFilter filter = scan.filter;
    if (filter.keys != null) {
      SqlDialect dialect = session.getDialect();
      KeyFilterSql.buildCondition(filter.keys, spec.mapping, scan.side, dialect, this::toReference)
          .ifPresent(conditions::add);
    }
    if (filter.hashes != null && spec.nativeHashes) {
      String keyHash = buildHash(spec.mapping.getKeyPairs());
      conditions.add(getNativeHash().buildBucketFilter(keyHash, filter.hashes, filter.hashBuckets));
    }
    return conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions);
  }

  private String buildHash(List<ColumnPair> pairs) {
    List<NativeHash.Input> inputs = new ArrayList<>();
    for (ColumnPair pair : pairs) {
      Column column = pair.get(scan.side);
      LogicalType kind = requireNonNull(pair.getNativeHashType());
      inputs.add(new NativeHash.Input(toReference(column.name), column, kind));
    }
    return getNativeHash().buildHash(inputs, spec.seed);
  }

  private NativeHash getNativeHash() {
    return requireNonNull(session.getDialect().getNativeHash());
  }

  private String getRangeKeySql() {
    return toReference(spec.mapping.pairs.get(spec.rangeKey).get(scan.side).name);
  }

  private String toReference(String name) {
    return "d." + session.getDialect().quote(name);
  }

  /** Each extractor binds the dataset independently, possibly after a table was altered. */
  private void requireUnchangedColumns() {
    List<Column> actual = relation.getColumns();
    String label = scan.query.dataset.getLabel();
    FileTables files = session.getFiles();
    for (ColumnPair pair : spec.mapping.pairs) {
      Column planned = pair.get(scan.side);
      if (files != null
          && planned.file != null
          && !planned.file.version.equals(files.getVersion())) {
        throw new UserErrorException(
            "Cannot read "
                + label
                + ": a file changed during the run. Run again once it is complete.");
      }
      if (planned.position >= actual.size()
          || !actual.get(planned.position).name.equals(planned.name)
          || actual.get(planned.position).kind != planned.kind) {
        throw new UserErrorException(
            String.format(
                "The column `%s` of %s was altered during the run.", planned.name, label));
      }
    }
  }
}
