package io.tieout.cli.command;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.toList;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.console.ProgressBar;
import io.tieout.cli.report.ReportListener;
import io.tieout.core.error.IncompleteSuiteException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.job.JobFile;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.result.AcceptResult;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import io.tieout.reports.CellText;
import io.tieout.reports.Report;
import io.tieout.reports.TableFindings;
import io.tieout.reports.jobfile.AcceptEntries;
import io.tieout.reports.jobfile.AcceptEntryCollector;
import java.util.List;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "accept",
    description = "Runs a comparison or a suite, and prints its job with the differences accepted.",
    separator = " ",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExample:",
      "  tieout accept orders.yaml --reason 'Legacy rounding' --until 2022-12-31 \\",
      "    > orders.new && mv orders.new orders.yaml"
    })
final class AcceptCommand implements Subcommand {
  @Mixin JobOptions job = new JobOptions();

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      required = true,
      description = "Why the differences are accepted.")
  String reason = "";

  @Option(
      names = "--until",
      paramLabel = "DATE",
      description = "The last day, in UTC, on which they are accepted. Default: no end.")
  @Nullable String until;

  @Override
  public int run(Console console, ErrorPrinter errors) {
    if (reason.isBlank()) {
      throw new UserErrorException("--reason must not be empty.");
    }
    AcceptEntryCollector collector =
        new AcceptEntryCollector(
            reason, until == null ? null : AcceptEntries.parseLastDay("--until", until));
    JobFile file = job.read();
    if (file.getJob().findLoad().isPresent()) {
      throw new UserErrorException("`accept` requires a `compare` or `suite` job, not a `load`.");
    }
    RunSummary summary;
    try (ProgressBar bar = new ProgressBar(console, true)) {
      summary =
          LocalEngineRunner.withEngine(
              file,
              console,
              engine ->
                  engine.run(
                      file.getJob(), LoadOptions.NONE, new ReportListener(collector, bar::update)));
    }
    if (!summary.getFailures().isEmpty()) {
      throw new IncompleteSuiteException(summary.getFailures());
    }
    List<TableResult> tables =
        summary
            .findSuite()
            .map(SuiteSummary::getSortedTables)
            .orElseGet(
                () ->
                    List.of(
                        TableResult.ofComparison(
                            file.getJob().name, (ComparisonSummary) summary, null, List.of())));
    List<AcceptedDifference> added = collector.getEntries();
    List<AcceptedDifference> removed = findObsoleteEntries(tables);
    String text = AcceptEntries.editEntries(file, added, removed);
    Report.write(console.getOut(), text.endsWith("\n") ? text : text + "\n");
    console
        .getErr()
        .println(
            "Accepted "
                + formatCount(added.size(), "difference")
                + "."
                + (removed.isEmpty()
                    ? ""
                    : " Removed " + formatCount(removed.size()) + " stale or expired."));
    tables.forEach(
        table ->
            TableFindings.describeRemainingFindings(table)
                .forEach(
                    finding ->
                        console
                            .getErr()
                            .println(
                                "Cannot be accepted in "
                                    + CellText.formatName(table.name)
                                    + ": "
                                    + finding)));
    return ExitStatus.OK;
  }

  /** With {@code --var}, a stale entry is kept, because it may match under other values. */
  private List<AcceptedDifference> findObsoleteEntries(List<TableResult> tables) {
    boolean keepsStale = !job.getVariables().isEmpty();
    return tables.stream()
        .flatMap(table -> Stream.ofNullable(table.summary))
        .flatMap(summary -> summary.signOff.entries.stream())
        .filter(
            result ->
                result.status == AcceptResult.Status.EXPIRED
                    || (result.status == AcceptResult.Status.STALE && !keepsStale))
        .map(result -> result.entry)
        .collect(toList());
  }
}
