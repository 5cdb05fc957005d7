package io.tieout.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.remote.RemoteRun;
import io.tieout.cli.remote.RunRequest;
import io.tieout.cli.report.ServerListFormatter;
import io.tieout.core.error.UserErrorException;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "runs",
    description = "Lists a server's runs, newest first, or works on one.",
    subcommands = {RunsCommand.Show.class, RunsCommand.Submit.class, RunsCommand.Cancel.class},
    footer = {
      "%nExamples:",
      "  tieout runs --job orders",
      "  tieout runs show \"$(tieout runs submit orders.yaml)\" --format jsonl"
    })
final class RunsCommand extends ServerCommand {
  @Option(names = "--job", paramLabel = "NAME", description = "Only the runs of this stored job.")
  @Nullable String job;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most runs to list (default 20, up to 200).")
  int limit = 20;

  @Mixin ListOptions output = new ListOptions();

  @Override
  public int run(Console console, ErrorPrinter errors) {
    return output.print(
        console, createCatalog(console).listRuns(job, limit), ServerListFormatter::formatRuns);
  }

  @Command(
      name = "show",
      description =
          "Waits for a run to end, then prints its result and exits as `tieout run` does.")
  static final class Show extends ServerCommand {
    @Parameters(paramLabel = "ID", description = "The run.")
    String id = "";

    @Mixin ReportOptions output = new ReportOptions();

    @Override
    public int run(Console console, ErrorPrinter errors) {
      RemoteRun remote = createRemoteRun(console);
      return output.print(
          console,
          () -> createCatalog(console).getRunContext(id),
          listener -> remote.watch(id, listener));
    }
  }

  @Command(
      name = "submit",
      description = "Starts a run of a job file and prints its id, without waiting for it.")
  static final class Submit extends ServerCommand {
    @Mixin JobOptions job = new JobOptions();
    @Mixin LoadCommandOptions loadOptions = new LoadCommandOptions();

    @Override
    public int run(Console console, ErrorPrinter errors) {
      RunRequest request =
          RunRequest.ofText(ServerOptions.getJobText(job.read(), console), job.getVariables())
              .setLoadOptions(loadOptions.asOf, loadOptions.dryRun, loadOptions.allowFuture)
              .setBackfill(loadOptions.backfill);
      createRemoteRun(console).start(request);
      console.print(List.of(request.id));
      return ExitStatus.OK;
    }
  }

  @Command(name = "cancel", description = "Cancels a run and its queries.")
  static final class Cancel extends ServerCommand {
    @Parameters(paramLabel = "ID", description = "The run.")
    String id = "";

    @Override
    public int run(Console console, ErrorPrinter errors) {
      JsonNode run = createCatalog(console).cancelRun(id);
      if (run.path("status").asText().equals("RUNNING")) {
        throw new UserErrorException(
            String.format(
                "Run %1$s is still being stopped, and its load may have committed: `tieout runs show %1$s` prints its outcome.",
                id));
      }
      if (!run.path("status").asText().equals("CANCELLED")) {
        throw new UserErrorException(
            "Run " + id + " had already ended: " + ServerListFormatter.formatState(run) + ".");
      }
      console.print(List.of("Cancelled " + id + "."));
      return ExitStatus.OK;
    }
  }
}
