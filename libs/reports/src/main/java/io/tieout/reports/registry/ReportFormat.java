package io.tieout.reports.registry;

import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.reports.CsvReport;
import io.tieout.reports.HtmlReport;
import io.tieout.reports.JsonReport;
import io.tieout.reports.JunitReport;
import io.tieout.reports.Report;
import io.tieout.reports.ReportContext;
import io.tieout.reports.SuiteCsvReport;
import io.tieout.reports.repair.SqlReport;
import io.tieout.reports.terminal.TableReport;
import io.tieout.reports.terminal.Terminal;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Every report format. The command line, the API and the console all use this list. */
public enum ReportFormat {
  TABLE(
      "Table",
      "",
      50,
      (out, context, terminal, limit) -> new TableReport(out, terminal.get(), limit)),
  HTML(
      "HTML report",
      "html",
      10_000,
      (out, context, terminal, limit) -> new HtmlReport(out, context.get(), limit)),
  CSV(
      "CSV",
      "csv",
      0,
      (out, context, terminal, limit) ->
          context.get().job.findSuite().isPresent() ? new SuiteCsvReport(out) : new CsvReport(out)),
  JSONL("JSON Lines", "jsonl", 0, (out, context, terminal, limit) -> new JsonReport(out)),
  JUNIT(
      "JUnit XML",
      "xml",
      50,
      (out, context, terminal, limit) -> new JunitReport(out, context.get(), limit)),
  SQL("SQL fix", "sql", 0, (out, context, terminal, limit) -> new SqlReport(out, context.get())) {
    @Override
    public boolean isDownloadable(RunSummary summary, @Nullable ResultHeader header) {
      return SqlReport.canWriteScript(summary, header);
    }
  };

  /** The suppliers are called only by the formats that need them. */
  private interface Factory {
    Report create(
        OutputStream out, Supplier<ReportContext> context, Supplier<Terminal> terminal, int limit);
  }

  public final String label;
  /** Empty for a format that is not offered as a file. */
  public final String extension;

  private final int defaultLimit;

  @SuppressWarnings("ImmutableEnumChecker") // The factories have no state.
  private final Factory factory;

  ReportFormat(String label, String extension, int defaultLimit, Factory factory) {
    this.label = label;
    this.extension = extension;
    this.defaultLimit = defaultLimit;
    this.factory = factory;
  }

  /** {@code name} is a value of {@code --format}. */
  public static Optional<ReportFormat> findByName(String name) {
    return Stream.of(values()).filter(format -> format.toString().equals(name)).findFirst();
  }

  public static Optional<ReportFormat> findByExtension(String extension) {
    return Stream.of(values())
        .filter(format -> !extension.isEmpty() && format.extension.equals(extension))
        .findFirst();
  }

  /** {@code limit} caps the differences that a format lists; null means its default. */
  public Report createReport(
      OutputStream out,
      Supplier<ReportContext> context,
      Supplier<Terminal> terminal,
      @Nullable Integer limit) {
    return factory.create(out, context, terminal, limit == null ? defaultLimit : limit);
  }

  /** Whether a run that ended with {@code summary} can be downloaded in this format. */
  public boolean isDownloadable(RunSummary summary, @Nullable ResultHeader header) {
    return !extension.isEmpty();
  }

  /** Whether one run's report can follow another's in the same stream. */
  public boolean isRepeatable() {
    return this == TABLE || this == JSONL;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
