package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ProgressBar;
import io.tieout.cli.report.ReportListener;
import io.tieout.core.error.IncompleteSuiteException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.RunSummary;
import io.tieout.reports.Report;
import io.tieout.reports.ReportContext;
import io.tieout.reports.registry.ReportFormat;
import io.tieout.reports.terminal.SummaryFormatter;
import java.util.function.Function;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Option;

final class ReportOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "table (the default); jsonl: every difference, then the summary, as JSON Lines; csv: every difference, for a spreadsheet; html: one page, for an audit; junit: for CI; or sql: the statements that would bring the target in line.")
  ReportFormat format = ReportFormat.TABLE;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description =
          "The most differences that table and junit list (default 50), or html (default 10,000), for each table. All are counted.")
  @Nullable Integer limit;

  /** Returns the exit status. Only some formats evaluate {@code context}. */
  int print(
      Console console,
      Supplier<ReportContext> context,
      Function<ReportListener, ? extends RunSummary> run) {
    return print(console, context, run, () -> {});
  }

  /** Runs {@code afterRun} before the report is finished, once the progress bar is erased. */
  int print(
      Console console,
      Supplier<ReportContext> context,
      Function<ReportListener, ? extends RunSummary> run,
      Runnable afterRun) {
    if (limit != null && limit < 0) {
      throw new UserErrorException("--limit must be at least 0, but was " + limit + ".");
    }
    RunSummary summary;
    try (Report report =
        format.createReport(console.getOut(), context, console::getTerminal, limit)) {
      try (ProgressBar bar = createProgressBar(console)) {
        summary = run.apply(new ReportListener(report, bar::update));
      }
      afterRun.run();
      report.finish(summary);
    }
    if (!format.isRepeatable()) {
      SummaryFormatter.formatPlain(summary).forEach(console.getErr()::println);
    } else if (format == ReportFormat.JSONL) {
      summary.getWarnings().forEach(console.getErr()::println);
    }
    if (!summary.getFailures().isEmpty()) {
      throw new IncompleteSuiteException(summary.getFailures());
    }
    return ExitStatus.of(summary.isMatch());
  }

  private ProgressBar createProgressBar(Console console) {
    return new ProgressBar(console, format != ReportFormat.TABLE);
  }
}
