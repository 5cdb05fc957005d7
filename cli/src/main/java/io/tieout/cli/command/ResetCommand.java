package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.remote.ServerCatalogClient;
import io.tieout.core.job.JobFile;
import io.tieout.reports.CellText;
import java.time.Duration;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "reset",
    description = "Drops an incremental job's state, replication slots and publications.",
    separator = " ",
    sortOptions = false,
    footer = {
      "%nThe job's next run is a full one. No table is changed.",
      "%nExample:",
      "  tieout reset orders.yaml"
    })
final class ResetCommand implements Subcommand {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(10);

  @Mixin JobOptions job = new JobOptions();

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "The coordinator that ran the job, with the token in TIEOUT_TOKEN.")
  @Nullable String server;

  @Override
  public int run(Console console, ErrorPrinter errors) {
    JobFile file = job.read();
    List<String> dropped =
        server != null
            ? new ServerCatalogClient(ServerOptions.connect(server, console))
                .resetJob(ServerOptions.getJobText(file, console), job.getVariables())
            : LocalEngineRunner.withEngine(
                file,
                console,
                engine ->
                    LocalEngineRunner.openIncremental(engine, console)
                        .reset(file.getJob().name, file.getJob(), LOCK_TIMEOUT));
    console.print(
        dropped.isEmpty()
            ? List.of(
                "The job " + CellText.formatName(file.getJob().name) + " has nothing to reset.")
            : dropped);
    return ExitStatus.OK;
  }
}
