package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.report.HistoryFormatter;
import io.tieout.core.job.JobFile;
import io.tieout.core.job.LoadJob;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.result.LoadSummary;
import java.time.Instant;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "adopt",
    description = "Takes over a dbt snapshot, or another table of versions, as a load's target.",
    separator = " ",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  tieout adopt orders_snapshot.yaml --dry-run",
      "  tieout adopt orders_snapshot.yaml"
    })
final class AdoptCommand implements Subcommand {
  @Mixin JobOptions job = new JobOptions();

  @Option(names = "--dry-run", description = "Shows the statements, and writes nothing.")
  boolean dryRun;

  @Override
  public int run(Console console, ErrorPrinter errors) {
    JobFile file = job.read();
    LoadJob load = HistoryCommand.requireLoad(file);
    LoadOptions options = LoadOptions.of(UUID.randomUUID().toString(), Instant.now(), null, dryRun);
    LoadSummary summary =
        LocalEngineRunner.withEngine(
            file, console, engine -> engine.openHistory(load).adoptTable(options));
    console.print(HistoryFormatter.formatAdoption(summary, console.getTerminal()));
    return ExitStatus.OK;
  }
}
