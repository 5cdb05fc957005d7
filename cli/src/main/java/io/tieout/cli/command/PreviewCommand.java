package io.tieout.cli.command;

import static java.util.Objects.requireNonNull;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Compare;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.JobFile;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "preview",
    description = "Prints the first rows of a job's source, after any of its steps.",
    separator = " ",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  tieout preview orders.yaml --step totals --limit 5",
      "  tieout preview orders.yaml --target --format jsonl"
    })
final class PreviewCommand implements Subcommand {
  @Mixin JobOptions job = new JobOptions();

  @Option(
      names = "--step",
      paramLabel = "NAME",
      description =
          "Stops after this step; `source` is the rows before the first. Default: the last.")
  @Nullable String step;

  @Option(names = "--target", description = "Shows the target instead.")
  boolean target;

  @Mixin RowOptions output = new RowOptions();

  @Override
  public int run(Console console, ErrorPrinter errors) {
    output.validate();
    JobFile file = job.read();
    Dataset source =
        file.getJob()
            .findSource()
            .orElseThrow(
                () ->
                    new UserErrorException(
                        "`preview` requires a `compare` or `load` job. `tieout plan` shows each table of a suite."));
    Compare compare = file.getJob().findCompare().orElse(null);
    if (target && compare == null) {
      throw new UserErrorException(
          "--target requires a `compare` job. `tieout history` shows a load's target.");
    }
    Dataset side = target ? requireNonNull(compare).target : source;
    Dataset dataset = step == null ? side : side.truncateAfter(step);
    return output.print(
        console,
        limit ->
            LocalEngineRunner.withEngine(
                file,
                console,
                engine -> engine.previewDataset(dataset, file.getJob().variables, limit)));
  }
}
