package io.tieout.reports;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toList;

import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import java.io.OutputStream;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** JUnit XML with a test case for the job, or for each table of a suite. */
public final class JunitReport extends ListingReport {

  private static final String ERROR = "      <error type=\"failed\" message=\"{}\"/>\n";
  private static final String DOCUMENT_END = "  </testsuite>\n</testsuites>\n";

  private final ReportContext context;

  public JunitReport(OutputStream out, ReportContext context, int limit) {
    super(out, limit);
    this.context = context;
  }

  @Override
  protected void write(RunSummary summary, ResultHeader header, List<Difference> rows) {
    Markup xml = startDocument(1, summary.isMatch() ? 0 : 1, 0);
    SummaryView view = SummaryView.of(summary);
    xml.add("    <testcase classname=\"tieout\" name=\"{}\">\n", context.job.name);
    if (!summary.isMatch()) {
      addFailure(
          xml,
          view.getVerdict(),
          describeDifferences(summary, view.describeUnmatchedColumns(), header, rows));
    }
    addOutput(xml, "      ", context.listProperties(), summary);
    Report.write(out, xml.add("    </testcase>\n").add(DOCUMENT_END).toString());
  }

  @Override
  protected void writeSuite(SuiteSummary suite, Function<TableResult, List<Difference>> rows) {
    int errorCount = suite.getFailures().size();
    Set<TableResult> rejected = Set.copyOf(suite.getRejectedTables());
    Optional<String> tooFewRows =
        SignOffText.describeTooFewRows(suite.expected, suite.sumAllCounts())
            .filter(phrase -> suite.isComplete());
    int suiteCaseCount = suite.listErrors.size() + (tooFewRows.isPresent() ? 1 : 0);
    Markup xml =
        startDocument(
            suite.tables.size() + suiteCaseCount,
            rejected.size() + suiteCaseCount - errorCount,
            errorCount);
    suite
        .getSortedTables()
        .forEach(table -> addTable(xml, table, rejected.contains(table), rows.apply(table)));
    if (tooFewRows.isPresent()) {
      xml.add("    <testcase classname=\"{}\" name=\"(all tables)\">\n", context.job.name);
      addFailure(xml, tooFewRows.get(), List.of());
      xml.add("    </testcase>\n");
    }
    for (String message : suite.listErrors) {
      xml.add("    <testcase classname=\"{}\" name=\"(list of tables)\">\n", context.job.name)
          .add(ERROR, message)
          .add("    </testcase>\n");
    }
    addOutput(xml, "    ", context.listProperties(), suite);
    Report.write(out, xml.add(DOCUMENT_END).toString());
  }

  private void addTable(Markup xml, TableResult table, boolean rejected, List<Difference> rows) {
    xml.add("    <testcase classname=\"{}\" name=\"{}\">\n", context.job.name, table.name);
    if (table.failure != null) {
      xml.add(ERROR, table.failure.message);
    } else if (rejected) {
      addFailure(
          xml,
          TableFindings.getVerdict(table),
          table.summary == null
              ? List.of()
              : describeDifferences(
                  table.summary,
                  TableFindings.describeFindings(table),
                  requireNonNullElse(table.header, ResultHeader.NONE),
                  rows));
    }
    if (table.summary != null) {
      addOutput(xml, "      ", List.of(), table.summary);
    }
    xml.add("    </testcase>\n");
  }

  private Markup startDocument(int testCount, int failureCount, int errorCount) {
    return new Markup()
        .add("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n")
        .add(
            "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"0\" timestamp=\"{}\">\n",
            context.job.name,
            testCount,
            failureCount,
            errorCount,
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                context.startedAt.atOffset(ZoneOffset.UTC)));
  }

  private static void addFailure(Markup xml, String verdict, List<String> lines) {
    xml.add(
        "      <failure type=\"different\" message=\"{}\">{}</failure>\n",
        verdict,
        String.join("\n", lines));
  }

  private void addOutput(
      Markup xml, String indent, List<LabeledValue> properties, RunSummary summary) {
    SummaryView view = SummaryView.of(summary);
    List<String> lines =
        Stream.concat(properties.stream(), view.getCounts().stream())
            .map(property -> property.label + ": " + property.value)
            .collect(toList());
    lines.add(view.getVerdict());
    lines.addAll(view.getCaveats());
    lines.addAll(view.describeAcceptEntries(limit));
    xml.add("{}<system-out>{}</system-out>\n", indent, String.join("\n", lines));
  }

  private static List<String> describeDifferences(
      RunSummary summary, List<String> findings, ResultHeader header, List<Difference> rows) {
    List<String> lines = new ArrayList<>(SummaryView.of(summary).describePatterns());
    lines.addAll(findings);
    rows.forEach(row -> lines.add(ReportMessages.describeDifference(header, row)));
    if (rows.size() < summary.countListed()) {
      lines.add(ReportMessages.describeLimit(rows.size(), summary.countListed()));
    }
    return lines;
  }
}
