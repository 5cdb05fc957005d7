package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.remote.RemoteRun;
import io.tieout.cli.remote.RunRequest;
import io.tieout.core.job.JobFile;
import io.tieout.core.load.LoadMode;
import io.tieout.core.load.LoadOptions;
import io.tieout.reports.ReportContext;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "undo",
    description = "Reverts the last run of a load's target. Repeat it to go further back.",
    separator = " ",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  tieout history opportunities.yaml --runs",
      "  tieout undo opportunities.yaml --dry-run",
      "  tieout undo opportunities.yaml"
    })
final class UndoCommand implements Subcommand {
  @Mixin JobOptions job = new JobOptions();

  @Option(
      names = "--dry-run",
      description = "Shows the rows that would change, and writes nothing.")
  boolean dryRun;

  @Option(
      names = "--run-id",
      paramLabel = "ID",
      description =
          "Fails unless this is the run that would be reverted. `history --runs` lists the ids.")
  @Nullable String runId;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "A coordinator to run the undo on, with an operator's token in TIEOUT_TOKEN.")
  @Nullable String server;

  @Mixin ReportOptions output = new ReportOptions();

  @Override
  public int run(Console console, ErrorPrinter errors) {
    JobFile file = job.read();
    LoadMode.UNDO.validate(file.getJob(), null);
    Supplier<ReportContext> context = () -> new ReportContext(file.getJob(), Instant.now(), null);
    if (server != null) {
      RemoteRun remote = new RemoteRun(ServerOptions.connect(server, console));
      RunRequest request =
          RunRequest.ofText(ServerOptions.getJobText(file, console), job.getVariables())
              .setUndoOptions(runId, dryRun);
      return InterruptSignalHandler.runInterruptibly(
          errors, () -> output.print(console, context, listener -> remote.run(request, listener)));
    }
    LoadOptions options =
        LoadOptions.of(UUID.randomUUID().toString(), Instant.now(), null, dryRun)
            .withMode(LoadMode.UNDO, runId);
    return LocalEngineRunner.withEngine(
        file,
        console,
        engine ->
            output.print(
                console, context, listener -> engine.run(file.getJob(), options, listener)));
  }
}
