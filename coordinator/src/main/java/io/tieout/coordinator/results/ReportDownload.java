package io.tieout.coordinator.results;

import io.tieout.coordinator.persistence.DifferenceFilter;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.UserErrorException;
import io.tieout.reports.CsvReport;
import io.tieout.reports.DifferenceSink;
import io.tieout.reports.JsonReport;
import io.tieout.reports.Report;
import io.tieout.reports.ReportContext;
import io.tieout.reports.registry.ReportFormat;
import io.tieout.reports.terminal.Terminal;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.StreamingOutput;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Streams a finished run in a report format, for the API and the console. */
public final class ReportDownload {
  private static final int BUFFER_BYTES = 1 << 16;

  private ReportDownload() {}

  /**
   * Throws now, before the status is sent, if the report cannot be made. A null {@code limit} is
   * the format's default.
   */
  public static Response createResponse(
      ReportFormat format, RunResult result, @Nullable Integer limit) {
    return createAttachment(createBody(format, result, limit), result.run, "", format);
  }

  /**
   * The rows of one table that {@code filter} accepts, without a summary. {@code format} must be
   * CSV or JSON Lines.
   */
  public static Response createFilteredResponse(
      ReportFormat format, RunResult table, DifferenceFilter filter) {
    if (format != ReportFormat.CSV && format != ReportFormat.JSONL) {
      throw new UserErrorException(
          "Filtered rows are available as csv or jsonl, not " + format + ".");
    }
    StreamingOutput body =
        stream -> {
          OutputStream out = new BufferedOutputStream(stream, BUFFER_BYTES);
          DifferenceSink sink =
              format == ReportFormat.CSV ? new CsvReport(out) : new JsonReport(out);
          table.streamLines(filter, 0, lines -> sink.addLines(table.header, lines));
          out.flush();
        };
    return createAttachment(body, table.run, "-filtered", format);
  }

  /** Generates the whole report and discards it. Throws if a download would be refused. */
  public static void validateReport(ReportFormat format, RunResult result) throws IOException {
    createBody(format, result, null).write(OutputStream.nullOutputStream());
  }

  /** Names the file after {@code run}, with {@code suffix} before the extension. */
  public static Response createAttachment(
      StreamingOutput body, StoredRun run, String suffix, ReportFormat format) {
    String name =
        Objects.toString(run.getJob(), "run")
            + "-"
            + run.getId().replace(':', '-')
            + suffix
            + "."
            + (format.extension.isEmpty() ? "txt" : format.extension);
    return Response.ok(body)
        .header("Content-Disposition", "attachment; filename=\"" + name + "\"")
        .build();
  }

  public static ReportContext createContext(StoredRun run) {
    return new ReportContext(run.parseRequest().parse(), run.getSubmitTime(), run.getId());
  }

  private static StreamingOutput createBody(
      ReportFormat format, RunResult result, @Nullable Integer limit) {
    ReportContext context = createContext(result.run);
    Function<OutputStream, Report> factory =
        out -> format.createReport(out, () -> context, () -> new Terminal(100, false), limit);
    List<RunResult> tables = result.splitByTable();
    try (Report validationReport = factory.apply(OutputStream.nullOutputStream())) {
      tables.forEach(table -> validationReport.add(table.header, List.of()));
    }
    return stream -> {
      OutputStream out = new BufferedOutputStream(stream, BUFFER_BYTES);
      try (Report report = factory.apply(out)) {
        tables.forEach(
            table -> table.streamLines(0, lines -> report.addLines(table.header, lines)));
        report.finish(result.summary);
      }
      out.flush();
    };
  }
}
