package io.tieout.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tieout.core.cell.InferenceScope;
import io.tieout.core.job.Compare;
import io.tieout.core.job.Rule;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.Side;
import io.tieout.engine.dispatch.WorkerClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Has the extractors infer the formats of those columns of files that a comparison parses. */
public final class FormatInference {
  private FormatInference() {}

  /**
   * Returns {@code sides}, which were described without formats, with those that {@code compare}
   * needs. The scans do not repeat the inference, unless they verify a sample or their SQL computes
   * totals.
   */
  public static DatasetPair addFormats(WorkerClient client, DatasetPair sides, Compare compare) {
    if (!sides.anyMatch(metadata -> metadata.columns.stream().anyMatch(Column::hasCells))) {
      return sides;
    }
    ColumnPairing pairing = new ColumnPairing(sides);
    List<DatasetQuery> scanned = new ArrayList<>();
    List<@Nullable DatasetQuery> inferring = new ArrayList<>();
    for (Side side : Side.values()) {
      List<String> columns = listParsedColumns(pairing, compare, side);
      DatasetQuery query = sides.getQuery(side);
      DatasetQuery withFormats =
          client
              .createQuery(query.dataset, query.variables)
              .withInference(InferenceScope.of(columns, query.inference.isSampled));
      inferring.add(columns.isEmpty() ? null : withFormats);
      boolean scansNeedFormats = compare.totalsOnly || query.inference.isSampled;
      scanned.add(scansNeedFormats && !columns.isEmpty() ? withFormats : query);
    }
    return new DatasetPair(
        scanned,
        Planner.mapSides(
            side -> {
              DatasetQuery query = inferring.get(side.ordinal());
              return query == null
                  ? sides.getMetadata(side)
                  : DatasetPair.fetchMetadata(client, query);
            }));
  }

  /** A drill-down shows the totals of every column that holds numbers. */
  private static List<String> listParsedColumns(ColumnPairing pairing, Compare compare, Side side) {
    List<String> parsed = new ArrayList<>();
    List<String> names =
        pairing.entries.stream().map(ColumnPairing.Entry::getName).collect(toList());
    Set<Integer> withTolerance =
        compare.rules.stream()
            .filter(Rule::hasTolerance)
            .map(rule -> IdentifierMatcher.indexOf(rule.column.text, names))
            .collect(toSet());
    for (int index = 0; index < names.size(); index++) {
      Column column = pairing.entries.get(index).get(side);
      Column other = pairing.entries.get(index).get(side.getOpposite());
      if (column != null
          && other != null
          && column.hasCells()
          && requireNonNull(column.file).isUnscanned()
          && (other.kind.isNumber()
              || other.kind.isDateTime()
              || withTolerance.contains(index)
              || !compare.drillDown.isEmpty())) {
        parsed.add(requireNonNull(column.file).name);
      }
    }

    return parsed;
  }
}
