package io.tieout.engine.repair;

import io.tieout.core.job.Dataset;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.Side;
import io.tieout.core.result.Counts;
import io.tieout.core.result.TableResult;
import io.tieout.core.task.EncodedDifference;
import io.tieout.engine.compare.EncodedDifferenceSink;
import io.tieout.engine.compare.KeyCollector;
import io.tieout.engine.compare.RowComparison;
import io.tieout.engine.plan.Plan;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What the passes of a repair have found in one table, so that the next reads only those keys. */
public final class DifferingKeys {
  /** Above this count, fingerprints of the whole table are faster than a filter. */
  private static final int MAX_FILTERED_DIFFERENCES = 50_000;

  /** A match inside a literal or a subquery only makes the delete guard stricter. */
  private static final Pattern FILTER_KEYWORD =
      Pattern.compile("(?i)\\b(where|having|limit|offset|fetch|top|tablesample)\\b");

  private @Nullable KeyFilter filter;
  private @Nullable Counts counts;
  private @Nullable TableResult result;
  private boolean hidesOnlySourceRows;

  /**
   * The first call runs {@code fullPass}. A later one compares only the keys that differed then,
   * unless they are too many for a filter, and counts the other rows as identical.
   */
  public Counts runPass(
      Plan plan,
      RowComparison rows,
      Function<EncodedDifferenceSink, Counts> fullPass,
      EncodedDifferenceSink out) {
    Counts earlier = counts;
    if (earlier == null) {
      KeyCollector keys = new KeyCollector(plan.spec.mapping, plan.spec.mapping.getKeyIndexes());
      Counts first =
          fullPass.apply(
              chunk -> {
                synchronized (keys) {
                  EncodedDifference.read(chunk).forEach(keys::add);
                }
                out.accept(chunk);
              });
      counts = first;
      filter =
          plan.isKeyless() || first.getDifferences() > MAX_FILTERED_DIFFERENCES
              ? null
              : keys.toFilterOrElse(null);
      hidesOnlySourceRows = hasCondition(plan, Side.SOURCE) && !hasCondition(plan, Side.TARGET);
      return first;
    }
    if (earlier.getDifferences() == 0) {
      return earlier;
    }
    if (filter == null) {
      return fullPass.apply(out);
    }
    Counts filtered = rows.run(plan.partitions, filter, out);
    // A row that was repaired in one column can remain within a tolerance in another.
    return filtered
        .withSourceRows(earlier.getSourceRows())
        .withTolerated(earlier.tolerated.plus(filtered.tolerated));
  }

  /**
   * Returns the previous result of a suite's table if it listed no differences; else runs {@code
   * comparison}.
   */
  public TableResult compareUnlessIdentical(Supplier<TableResult> comparison) {
    if (result == null || result.header != null) {
      result = comparison.get();
    }
    return result;
  }

  /** Whether the source filters its rows, and the target does not. */
  boolean hidesOnlySourceRows() {
    return hidesOnlySourceRows;
  }

  private static boolean hasCondition(Plan plan, Side side) {
    Dataset dataset = plan.sides.getQuery(side).dataset;
    return dataset.rowSecurity
        || (dataset.query != null && FILTER_KEYWORD.matcher(dataset.query.text).find())
        || dataset.steps.stream().anyMatch(step -> step.where != null || step.having != null);
  }
}
