package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.cell.FileColumn;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.error.FormatMismatchException;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The columns of a table of files, with the formats that one dataset needs. */
final class TableSchema {
  /** The formats of a smaller table take about as long to infer as to sample. */
  private static final long MIN_SAMPLED_BYTES = 1 << 20;

  final List<Column> columns = new ArrayList<>();
  final List<InferredSetting> inferred;
  private final Map<Integer, ColumnTypeInferrer> inferrers = new HashMap<>();

  /** Null unless the formats come from a sample. */
  private @Nullable Supplier<FormatVerifier> verifierFactory;

  /** Scans or samples the table if the format of any of its columns is needed. */
  TableSchema(
      FileTable table,
      String version,
      DatasetQuery query,
      DatasetSql usage,
      Runnable checkCancelled) {
    List<Integer> scanned =
        table.hasCells() ? selectScanned(Column.getNames(table.columns), query, usage) : List.of();
    inferred = new ArrayList<>(table.listInferred());
    if (!scanned.isEmpty()) {
      FormatScanner scanner =
          new FormatScanner(table, scanned, query.dataset.files, checkCancelled);
      boolean isSampled =
          query.inference.isSampled
              && table.endAddress >= MIN_SAMPLED_BYTES
              && usage.isPlain(Column.getNames(table.columns));
      List<ColumnTypeInferrer> results =
          isSampled ? scanner.sampleFormats() : scanner.inferFormats();
      if (isSampled) {
        verifierFactory = () -> new FormatVerifier(scanner, results);
        // An ambiguous sample does not even agree with itself.
        verifierFactory.get().requireSampledFormats();
      }
      IntStream.range(0, scanned.size())
          .forEach(index -> inferrers.put(scanned.get(index), results.get(index)));
      results.forEach(inferrer -> inferred.addAll(inferrer.listInferred()));
    }
    for (Column declared : table.columns) {
      ColumnTypeInferrer inferrer = inferrers.get(columns.size());
      FileColumn unscanned =
          table.hasCells()
              ? FileColumn.ofUnscanned(declared.name, version)
              : FileColumn.ofStandard(version, false);
      Column column =
          declared
              .withProjection(declared.name, columns.size(), Aggregate.NONE, Column.Origin.STORED)
              .withFile(
                  inferrer == null ? unscanned : inferrer.toFileColumn(version, query.inference));
      if (inferrer != null) {
        ColumnUseCheck.requireSafeUse(table, column, inferrer, usage);
      }
      columns.add(column);
    }
  }

  /** Null unless the formats come from a sample. */
  @Nullable FormatVerifier createVerifier() {
    return verifierFactory == null ? null : verifierFactory.get();
  }

  /** The types in H2 must hold every cell, which a sample cannot show. */
  void requireCompleteFormats() {
    if (verifierFactory != null) {
      throw new FormatMismatchException("A sample does not decide the types that SQL needs.");
    }
  }

  /** The type of {@code column} in H2. */
  String getSqlType(Column column) {
    ColumnTypeInferrer inferrer = inferrers.get(column.position);
    switch (inferrer == null ? column.kind : requireNonNull(column.file).sqlType) {
      case INTEGER:
        return "bigint";
      case DECIMAL:
        if (inferrer != null) {
          return inferrer.getDecimalType();
        }
        return column.hasDigits()
            ? "numeric(" + column.size + ", " + column.scale + ")"
            : "decfloat(1000)";
      case REAL:
        return "real";
      case DOUBLE:
        return "double precision";
      case INSTANT:
        return "timestamp(9) with time zone";
      case TIME:
        return "time(9)";
      case BINARY:
        return "varbinary";
      case DATE:
        return "date";
      case TIMESTAMP:
        return "timestamp(9)";
      case BOOLEAN:
        return "boolean";
      default:
        return "varchar";
    }
  }

  /** A scan that the SQL needs takes every column that is read, which saves a second one. */
  private static List<Integer> selectScanned(
      List<String> names, DatasetQuery query, DatasetSql usage) {
    boolean scansAll = query.dataset.query != null || names.stream().anyMatch(usage::computesWith);
    return IntStream.range(0, names.size())
        .filter(
            column ->
                usage.readsColumn(names.get(column))
                    && (scansAll || query.inference.includes(names.get(column))))
        .boxed()
        .collect(toList());
  }
}
