package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.remote.ApiClient;
import io.tieout.cli.remote.RemoteRun;
import io.tieout.cli.remote.RunRequest;
import io.tieout.cli.remote.ServerCatalogClient;
import io.tieout.cli.report.ReportListener;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.RunSummary;
import io.tieout.engine.JobEngine;
import io.tieout.reports.ReportContext;
import java.time.Instant;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Runs a job file, in this process or on a deployment.",
    separator = " ",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  tieout run orders.yaml --var since=2022-06-01",
      "  tieout run orders.yaml --format jsonl > differences.jsonl",
      "  tieout run history.yaml --as-of 2022-06-30 --dry-run",
      "  TIEOUT_TOKEN=... tieout run orders.yaml --server http://localhost:8080"
    })
final class RunCommand implements Subcommand {
  @Mixin JobOptions job = new JobOptions();
  @Mixin ReportOptions output = new ReportOptions();

  @Option(
      names = "--server",
      paramLabel = "URL",
      description =
          "A coordinator to run the job on, with the token in TIEOUT_TOKEN. It uses its own connections.")
  @Nullable String server;

  @Mixin LoadCommandOptions loadOptions = new LoadCommandOptions();

  @Option(
      names = "--follow",
      description = "Keeps an `incremental` job or a change log current, until Ctrl-C.")
  boolean follow;

  /** Runs the job once, locally or on a server. */
  private interface JobExecutor {
    RunSummary run(boolean dryRun, ReportListener listener);
  }

  @Override
  public int run(Console console, ErrorPrinter errors) {
    JobFile file = job.read();
    LoadOptions.validate(
        file.getJob(), loadOptions.asOf, loadOptions.dryRun, loadOptions.allowFuture);
    loadOptions.getMode().validate(file.getJob(), loadOptions.asOf);
    if (follow && (!file.getJob().canFollow() || loadOptions.asOf != null || loadOptions.dryRun)) {
      throw new UserErrorException(
          "--follow requires `incremental: true` or a `load` with `changes`, and excludes --as-of and --dry-run.");
    }
    if (follow && !output.format.isRepeatable()) {
      throw new UserErrorException(
          "--follow needs --format table or jsonl, not " + output.format + ".");
    }
    Supplier<ReportContext> context = () -> new ReportContext(file.getJob(), Instant.now(), null);
    if (server != null) {
      ApiClient client = ServerOptions.connect(server, console);
      RemoteRun remote = new RemoteRun(client);
      String text = ServerOptions.getJobText(file, console);
      JobExecutor executor =
          (dryRun, listener) ->
              remote.run(
                  RunRequest.ofText(text, job.getVariables())
                      .setLoadOptions(loadOptions.asOf, dryRun, loadOptions.allowFuture)
                      .setBackfill(loadOptions.backfill),
                  listener);
      return InterruptSignalHandler.runInterruptibly(
          errors,
          () ->
              print(
                  console,
                  file.getJob(),
                  context,
                  executor,
                  () -> new ServerCatalogClient(client).needsRun(text, job.getVariables())));
    }
    return LocalEngineRunner.withEngine(
        file,
        console,
        engine ->
            print(
                console,
                file.getJob(),
                context,
                (dryRun, listener) -> runLocally(engine, file.getJob(), dryRun, listener, console),
                () -> LocalEngineRunner.openIncremental(engine, console).needsRun(file.getJob())));
  }

  private RunSummary runLocally(
      JobEngine engine, Job parsed, boolean dryRun, ReportListener listener, Console console) {
    LoadOptions options =
        LoadOptions.of(UUID.randomUUID().toString(), Instant.now(), loadOptions.asOf, dryRun)
            .withMode(loadOptions.getMode(), null);
    return !options.mode.isIncremental(parsed)
        ? engine.run(parsed, options, listener)
        : LocalEngineRunner.openIncremental(engine, console).run(parsed, options, listener);
  }

  /** {@code pollIncremental} returns whether an incremental job needs a run. */
  private int print(
      Console console,
      Job parsed,
      Supplier<ReportContext> context,
      JobExecutor executor,
      BooleanSupplier pollIncremental) {
    if (!follow) {
      return output.print(console, context, listener -> executor.run(loadOptions.dryRun, listener));
    }
    if (parsed.findLoad().isEmpty()) {
      return JobFollower.followJob(
          pollIncremental,
          isFirstRun -> output.print(console, context, listener -> executor.run(false, listener)),
          console);
    }
    ReportListener noOpListener = new ReportListener((header, batch) -> {}, progress -> {});
    return JobFollower.followJob(
        parsed.incremental != null
            ? pollIncremental
            : () -> ((LoadSummary) executor.run(true, noOpListener)).pendingLogRows > 0,
        isFirstRun -> {
          RunSummary applied = executor.run(false, noOpListener);
          if (isFirstRun || applied.countFindings() > 0) {
            output.print(console, context, listener -> applied);
          }
        },
        console);
  }
}
