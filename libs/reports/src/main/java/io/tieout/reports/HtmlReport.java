package io.tieout.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toList;

import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A self-contained HTML page without scripts. */
public final class HtmlReport extends ListingReport {

  private static final String PAGE_END = "</main></body></html>\n";

  private final ReportContext context;

  public HtmlReport(OutputStream out, ReportContext context, int limit) {
    super(out, limit);
    this.context = context;
  }

  /** The style sheet of all the HTML that this package writes. */
  public static String readStyles() {
    try (InputStream in = requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void write(RunSummary summary, ResultHeader header, List<Difference> rows) {
    List<LabeledValue> properties = context.listProperties();
    if (summary.isComparison()) {
      properties.add(new LabeledValue("Keys", CellText.formatNames(header.keys)));
    }
    writeOverview(summary, properties);
    writeDetails(summary, header, rows);
    Report.write(out, PAGE_END);
  }

  @Override
  protected void writeSuite(SuiteSummary suite, Function<TableResult, List<Difference>> rows) {
    List<TableResult> detailed =
        suite.getSortedTables().stream().filter(TableResult::hasDetails).collect(toList());
    writeOverview(suite, context.listProperties());
    Report.write(
        out,
        SuiteHtml.renderTables(
            suite,
            table ->
                Optional.of(detailed.indexOf(table))
                    .filter(index -> index >= 0)
                    .map(index -> "#table-" + index)));
    for (int index = 0; index < detailed.size(); index++) {
      TableResult table = detailed.get(index);
      ComparisonSummary summary = requireNonNull(table.summary);
      Report.write(
          out,
          new Markup()
              .add(
                  "<h2 class=\"table\" id=\"table-{}\">{}</h2>",
                  index,
                  CellText.formatName(table.name))
              .add(SummaryHtml.renderResult(table))
              .toString());
      writeDetails(summary, requireNonNullElse(table.header, ResultHeader.NONE), rows.apply(table));
    }
    Report.write(out, PAGE_END);
  }

  private void writeOverview(RunSummary summary, List<LabeledValue> properties) {
    Markup html =
        new Markup()
            .add("<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n")
            .add("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n")
            .add(
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n")
            .add("<title>{} · Tieout report</title>\n", context.job.name)
            .add("<style>\n" + readStyles() + "</style></head>\n")
            .add("<body><main><p class=\"faint\">Tieout report</p><h1>{}</h1>\n", context.job.name)
            .add(SummaryHtml.renderResult(summary));
    html.add("<section><h2>What was run</h2>");
    html.add(SummaryHtml.renderProperties(properties)).add("</section>\n");
    Report.write(out, html.toString());
  }

  private void writeDetails(RunSummary summary, ResultHeader header, List<Difference> rows) {
    Markup html =
        new Markup()
            .add(
                SummaryView.of(summary)
                    .renderDetails(column -> Optional.empty(), (level, group) -> Optional.empty()));
    if (summary.countListed() > 0) {
      html.add("<section><h2>Rows</h2>");
      if (rows.size() < summary.countListed()) {
        html.add(
            "<p class=\"hint\">{} The CSV report has them all.</p>",
            ReportMessages.describeLimit(rows.size(), summary.countListed()));
      }
      Report.write(out, html.toString());
      RowsHtml.renderDifferences(
          header, rows, row -> new Markup(), part -> Report.write(out, part));
      html = new Markup().add("</section>");
    }
    Report.write(out, html.toString());
  }
}
