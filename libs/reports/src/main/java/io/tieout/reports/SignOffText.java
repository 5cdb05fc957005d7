package io.tieout.reports;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.result.AcceptResult;
import io.tieout.core.result.AcceptResult.Status;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Counts;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ExpectedCounts;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.SignOff;
import io.tieout.core.result.ToleranceTotals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Sentences on {@code accept}, {@code expect} and tolerances, which all report formats share. */
public final class SignOffText {
  private SignOffText() {}

  /** The verdict on a match that has {@code counts} differences and {@code acceptedCount} more. */
  static String formatPassedVerdict(Counts counts, long acceptedCount, String allowance) {
    List<String> parts = new ArrayList<>();
    if (counts.getDifferences() > 0) {
      parts.add(formatCount(counts.getDifferences(), "difference") + ", within " + allowance);
    }
    if (acceptedCount > 0) {
      parts.add(formatCount(acceptedCount, "accepted difference"));
    }
    return "PASSED: "
        + String.join(", and ", parts)
        + (counts.getDifferences() == 0 ? ", and no others." : ".");
  }

  /** Empty unless a side has fewer rows than {@code expected} requires. */
  static Optional<String> describeTooFewRows(ExpectedCounts expected, Counts counts) {
    if (expected.hasEnoughRows(counts)) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            "%s in the source and %s in the target, but min_rows is %s",
            formatCount(counts.getSourceRows(), "row"),
            formatCount(counts.getTargetRows()),
            formatCount(expected.minRows)));
  }

  static List<String> listCaveats(ComparisonSummary summary) {
    List<String> caveats = new ArrayList<>();
    ToleranceTotals tolerated = summary.counts.tolerated;
    if (tolerated.rowCount > 0) {
      caveats.add(
          formatCount(tolerated.rowCount, "row")
              + " needed a tolerance. Net deviation, source minus target: "
              + tolerated.netDeviations.entrySet().stream()
                  .map(
                      column ->
                          CellText.formatName(column.getKey())
                              + " "
                              + (column.getValue().signum() > 0 ? "+" : "")
                              + column.getValue().stripTrailingZeros().toPlainString())
                  .collect(joining(", "))
              + ".");
    }
    for (Status status : List.of(Status.EXPIRED, Status.STALE)) {
      long count = summary.signOff.countEntries(status);
      if (count > 0) {
        caveats.add(
            formatCount(count)
                + (count == 1 ? " entry" : " entries")
                + " of `accept` "
                + (count == 1 ? "is " : "are ")
                + status.getLabel()
                + ".");
      }
    }
    return caveats;
  }

  /**
   * A line for each of the first {@code limit} entries of {@code accept}; those to act on are
   * first.
   */
  public static List<String> describeEntries(SignOff signOff, int limit) {
    List<String> lines =
        sortEntries(signOff).stream()
            .limit(limit)
            .map(
                result ->
                    String.format(
                        "%s: %s (%s)",
                        result.status.getLabel(),
                        describeDifference(result.entry),
                        describeReason(result.entry)))
            .collect(toCollection(ArrayList::new));
    if (signOff.entries.size() > limit) {
      lines.add("and " + formatCount(signOff.entries.size() - limit) + " more");
    }
    return lines;
  }

  static String renderEntries(SignOff signOff) {
    if (signOff.entries.isEmpty()) {
      return "";
    }
    Markup html =
        new Markup()
            .add(
                "<section><h2>Accepted differences</h2><div class=\"scroll\" tabindex=\"0\" role=\"region\" aria-label=\"Accepted differences\"><table><thead><tr><th>Status</th><th>Difference</th><th>Reason</th></tr></thead><tbody>\n");
    for (AcceptResult result : sortEntries(signOff)) {
      html.add(
          "<tr><td><span class=\"badge {}\">{}</span></td><td class=\"name\">{}</td><td>{}</td></tr>\n",
          result.status == Status.ACCEPTED ? "info" : "warn",
          result.status.getLabel(),
          describeDifference(result.entry),
          describeReason(result.entry));
    }
    return html.add("</tbody></table></div></section>\n").toString();
  }

  private static List<AcceptResult> sortEntries(SignOff signOff) {
    return signOff.entries.stream()
        .sorted(comparing(result -> result.status == Status.ACCEPTED))
        .collect(toList());
  }

  public static String describeDifference(AcceptedDifference entry) {
    Map<String, String> source = entry.source;
    Map<String, String> target = entry.target;
    List<String> columns = List.copyOf((source != null ? source : requireNonNull(target)).keySet());
    Function<Map<String, String>, List<String>> toCells =
        values -> columns.stream().map(values::get).collect(toList());
    Difference row =
        new Difference(
            AcceptResult.getOp(entry),
            new ArrayList<>(entry.key.values()),
            IntStream.range(0, columns.size()).boxed().collect(toList()),
            source == null ? null : toCells.apply(source),
            target == null ? null : toCells.apply(target));
    return ReportMessages.describeDifference(
        new ResultHeader(List.copyOf(entry.key.keySet()), columns, List.of()), row);
  }

  public static String describeReason(AcceptedDifference entry) {
    return CellText.formatName(entry.reason)
        + (entry.until == null ? "" : ", until " + entry.until);
  }
}
