package io.tieout.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.remote.RemoteRun;
import io.tieout.cli.remote.RunRequest;
import io.tieout.cli.report.ServerListFormatter;
import io.tieout.reports.ReportContext;
import java.util.List;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "jobs",
    description = "Lists a server's stored jobs, or works on one.",
    subcommands = {
      JobsCommand.Show.class,
      JobsCommand.Submit.class,
      JobsCommand.Start.class,
      JobsCommand.Pause.class,
      JobsCommand.Resume.class,
      JobsCommand.Rename.class,
      JobsCommand.Delete.class
    },
    footer = {
      "%nExamples:",
      "  tieout jobs submit orders.yaml --schedule '30 2 * * *' --time-zone Europe/Berlin",
      "  tieout jobs run orders --var since=2022-06-01",
      "  tieout jobs --server https://tieout.example.com"
    })
final class JobsCommand extends ServerCommand {
  @Mixin ListOptions output = new ListOptions();

  @Override
  public int run(Console console, ErrorPrinter errors) {
    return output.print(
        console, createCatalog(console).listJobs(), ServerListFormatter::formatJobs);
  }

  @Command(name = "show", description = "Prints a stored job.")
  static final class Show extends ServerCommand {
    @Parameters(paramLabel = "NAME", description = "The stored job.")
    String name = "";

    @Override
    public int run(Console console, ErrorPrinter errors) {
      console.print(ServerListFormatter.formatJob(createCatalog(console).getJob(name)));
      return ExitStatus.OK;
    }
  }

  @Command(
      name = "submit",
      description = "Stores a job under its `name`, in place of any job of that name.")
  static final class Submit extends ServerCommand {
    @Mixin JobOptions job = new JobOptions();

    @Option(
        names = "--schedule",
        paramLabel = "CRON",
        description = "When to run it, as in '30 2 * * MON-FRI'.")
    @Nullable String schedule;

    @Option(
        names = "--time-zone",
        paramLabel = "ZONE",
        description = "The schedule's (default UTC).")
    @Nullable String timeZone;

    @Option(names = "--follow", description = "Keeps an `incremental` job or a change log current.")
    boolean follow;

    @Option(
        names = "--if-version",
        paramLabel = "N",
        description =
            "Fails if the stored job no longer has this version, which `jobs show` prints.")
    @Nullable Long expectedVersion;

    @Override
    public int run(Console console, ErrorPrinter errors) {
      String text = ServerOptions.getJobText(job.read(), console);
      JsonNode saved =
          createCatalog(console)
              .saveJob(text, job.getVariables(), schedule, timeZone, follow, expectedVersion);
      console.print(List.of(ServerListFormatter.formatSaved(saved)));
      return ExitStatus.OK;
    }
  }

  @Command(
      name = "run",
      description = "Runs a stored job now, and prints its result as `tieout run` does.")
  static final class Start extends ServerCommand {
    @Parameters(paramLabel = "NAME", description = "The stored job.")
    String name = "";

    @Mixin VariableOptions variables = new VariableOptions();
    @Mixin LoadCommandOptions loadOptions = new LoadCommandOptions();
    @Mixin ReportOptions output = new ReportOptions();

    @Override
    public int run(Console console, ErrorPrinter errors) {
      RemoteRun remote = createRemoteRun(console);
      RunRequest request =
          RunRequest.ofStoredJob(name, variables.parseValues())
              .setLoadOptions(loadOptions.asOf, loadOptions.dryRun, loadOptions.allowFuture)
              .setBackfill(loadOptions.backfill);
      Supplier<ReportContext> context =
          () -> createCatalog(console).getJobContext(name, variables.parseValues(), request.id);
      return InterruptSignalHandler.runInterruptibly(
          errors, () -> output.print(console, context, listener -> remote.run(request, listener)));
    }
  }

  @Command(
      name = "pause",
      description = "Stops the schedule of a stored job. It still runs on request.")
  static final class Pause extends ServerCommand {
    @Parameters(paramLabel = "NAME", description = "The stored job.")
    String name = "";

    @Override
    public int run(Console console, ErrorPrinter errors) {
      createCatalog(console).setJobPaused(name, true);
      console.print(List.of("Paused " + name + "."));
      return ExitStatus.OK;
    }
  }

  @Command(name = "resume", description = "Resumes the schedule of a paused job.")
  static final class Resume extends ServerCommand {
    @Parameters(paramLabel = "NAME", description = "The stored job.")
    String name = "";

    @Override
    public int run(Console console, ErrorPrinter errors) {
      createCatalog(console).setJobPaused(name, false);
      console.print(List.of("Resumed " + name + "."));
      return ExitStatus.OK;
    }
  }

  @Command(name = "rename", description = "Renames a stored job. It keeps its runs.")
  static final class Rename extends ServerCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The stored job.")
    String name = "";

    @Parameters(
        index = "1",
        paramLabel = "NEW_NAME",
        description = "A name that no stored job has.")
    String newName = "";

    @Override
    public int run(Console console, ErrorPrinter errors) {
      createCatalog(console).renameJob(name, newName);
      console.print(List.of("Renamed " + name + " to " + newName + "."));
      return ExitStatus.OK;
    }
  }

  @Command(name = "delete", description = "Deletes a stored job. Its runs stay.")
  static final class Delete extends ServerCommand {
    @Parameters(paramLabel = "NAME", description = "The stored job.")
    String name = "";

    @Override
    public int run(Console console, ErrorPrinter errors) {
      createCatalog(console).deleteJob(name);
      console.print(List.of("Deleted " + name + "."));
      return ExitStatus.OK;
    }
  }
}
