package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.report.PreviewTable;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.JsonLinesWriter;
import io.tieout.core.result.Preview;
import io.tieout.reports.CsvWriter;
import java.util.List;
import java.util.function.IntFunction;
import picocli.CommandLine.Option;

/** Output options for the rows of a preview or a history query. */
final class RowOptions {
  private static final int MAX_ROWS = 10_000;

  @Option(names = "--limit", paramLabel = "N", description = "The most rows to print (default 20).")
  int limit = 20;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), csv, or jsonl: one object for each row.")
  RowFormat format = RowFormat.TABLE;

  void validate() {
    if (limit < 1 || limit > MAX_ROWS) {
      throw new UserErrorException(
          "--limit must be from 1 to " + MAX_ROWS + ", but was " + limit + ".");
    }
  }

  /** Calls {@code rows} with the limit, prints the result and returns the exit status. */
  int print(Console console, IntFunction<Preview> rows) {
    Preview preview = rows.apply(limit);
    if (format == RowFormat.JSONL) {
      new JsonLinesWriter(console.getOut()).writeRows(preview.columns, preview.rows);
    } else if (format == RowFormat.CSV) {
      new CsvWriter(console.getOut(), preview.columns).writeRows(preview.rows);
    } else {
      console.print(PreviewTable.formatPreview(preview, limit, console.getTerminal()));
    }
    InferredSetting.formatSentences(preview.inferred)
        .forEach(
            format == RowFormat.TABLE
                ? sentence -> console.print(List.of(sentence))
                : console.getErr()::println);
    if (format != RowFormat.TABLE && (preview.truncated || preview.rows.size() == limit)) {
      String reason =
          preview.truncated ? ", which reach the size limit." : "; --limit N shows more.";
      console.getErr().println("tieout: stopped at " + preview.rows.size() + " rows" + reason);
    }
    return ExitStatus.OK;
  }
}
