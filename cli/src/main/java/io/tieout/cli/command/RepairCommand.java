package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.local.LocalRepairJournal;
import io.tieout.cli.local.ReverseScriptFile;
import io.tieout.cli.remote.ApiClient;
import io.tieout.cli.remote.RemoteRun;
import io.tieout.cli.remote.RunRequest;
import io.tieout.cli.remote.ServerCatalogClient;
import io.tieout.cli.report.ReportListener;
import io.tieout.cli.serve.ServerDataDirectory;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.repair.RepairJournal;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.repair.RepairResult;
import io.tieout.core.result.RunSummary;
import io.tieout.reports.CellText;
import io.tieout.reports.ReportContext;
import io.tieout.reports.registry.ReportFormat;
import io.tieout.reports.repair.RepairPlan;
import io.tieout.reports.terminal.RepairFormatter;
import io.tieout.reports.terminal.Terminal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "repair",
    description = "Shows, or with --apply makes, the changes that bring the target in line.",
    separator = " ",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  tieout repair shop.yaml",
      "  tieout repair shop.yaml --apply --only upserts"
    })
final class RepairCommand implements Subcommand {
  private static final DateTimeFormatter FILE_TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  @Mixin JobOptions job = new JobOptions();

  @Option(
      names = "--apply",
      description = "Makes the changes in one transaction, then compares again.")
  boolean apply;

  @Option(
      names = "--only",
      paramLabel = "KIND",
      description = "inserts; or upserts: inserts and updates. Default: deletes too.")
  @Nullable String only;

  @Option(
      names = "--max-deletes",
      paramLabel = "N",
      description =
          "The most rows to delete from each table, as a count or a percentage. It replaces the delete guard.")
  @Nullable String maxDeletes;

  @Option(
      names = "--reverse-script",
      paramLabel = "FILE",
      description =
          "A new file for the script that reverses the repair. Default: one in the directory `repairs` of TIEOUT_DATA.")
  @Nullable Path reverseScript;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "A coordinator to run the repair on, with an operator's token in TIEOUT_TOKEN.")
  @Nullable String server;

  @Mixin ReportOptions output = new ReportOptions();

  @Override
  public int run(Console console, ErrorPrinter errors) {
    RepairOptions options =
        new RepairOptions(RepairOptions.Scope.parse(only), apply, maxDeletes, null);
    if (output.format == ReportFormat.SQL) {
      throw new UserErrorException(
          "`repair` has no --format sql. `tieout run --format sql` writes a script.");
    }
    if (reverseScript != null && !apply) {
      throw new UserErrorException("--reverse-script requires --apply.");
    }
    JobFile file = job.read();
    ReverseScriptFile script =
        new ReverseScriptFile(
            reverseScript != null ? reverseScript : getDefaultScriptPath(file.getJob(), console));
    LocalRepairJournal journal = new LocalRepairJournal(script);
    try (RepairPlan plan = new RepairPlan(file.getJob(), options.scope)) {
      String address = server;
      Function<ReportListener, RunSummary> repair =
          address != null
              ? listener ->
                  repairOnServer(
                      ServerOptions.connect(address, console),
                      ServerOptions.getJobText(file, console),
                      journal,
                      listener)
              : listener ->
                  LocalEngineRunner.withEngineUntilReturn(
                      file,
                      console,
                      engine -> engine.repair(file.getJob(), options, plan, journal, listener));
      return InterruptSignalHandler.runInterruptibly(
          errors, () -> print(file.getJob(), repair, journal, script, console));
    }
  }

  /** Prints applied changes before the comparison that follows them, and a preview's after it. */
  private int print(
      Job parsed,
      Function<ReportListener, RunSummary> repair,
      RepairJournal journal,
      ReverseScriptFile script,
      Console console) {
    AtomicBoolean isPrinted = new AtomicBoolean();
    Runnable printResult =
        () -> {
          if (!isPrinted.getAndSet(true)) {
            printResult(journal, script, console);
          }
        };
    try {
      return output.print(
          console,
          () -> new ReportContext(parsed, Instant.now(), null),
          repair,
          apply ? printResult : () -> {});
    } finally {
      printResult.run();
    }
  }

  private void printResult(RepairJournal journal, ReverseScriptFile script, Console console) {
    boolean isTable = output.format == ReportFormat.TABLE;
    Terminal terminal = isTable ? console.getTerminal() : new Terminal(Integer.MAX_VALUE, false);
    List<String> lines = new ArrayList<>();
    journal
        .findResult()
        .filter(
            result ->
                result.status == RepairResult.Status.PREVIEWED
                    || result.status == RepairResult.Status.APPLIED)
        .ifPresent(result -> lines.addAll(RepairFormatter.formatResult(result, terminal)));
    if (script.isWritten()) {
      lines.add("Reverse script: " + CellText.formatName(script.path.toString()));
    }
    if (isTable && !lines.isEmpty()) {
      lines.add(apply ? lines.size() : 0, "");
      console.print(lines);
    } else {
      lines.forEach(console.getErr()::println);
    }
  }

  /** If the run fails, its result and reverse script stay on the server. */
  private RunSummary repairOnServer(
      ApiClient client, String jobText, RepairJournal journal, ReportListener listener) {
    RunRequest request =
        RunRequest.ofText(jobText, job.getVariables()).setRepairOptions(apply, only, maxDeletes);
    RunSummary summary = new RemoteRun(client).run(request, listener);
    ServerCatalogClient catalog = new ServerCatalogClient(client);
    RepairResult result = catalog.findRepairResult(request.id).orElseThrow();
    journal.saveResult(result);
    if (apply && result.countChanges() > 0) {
      try {
        journal.saveReverseScript(out -> catalog.downloadReverseScript(request.id, out));
      } catch (TieoutException e) {
        throw new TransientException(
            "The repair was applied, and the server has its reverse script at /api/runs/"
                + request.id
                + "/reverse.sql. "
                + e.getMessage(),
            e);
      }
    }
    return summary;
  }

  private static Path getDefaultScriptPath(Job parsed, Console console) {
    String name = parsed.name.replaceAll("[^A-Za-z0-9_-]+", "_");
    return new ServerDataDirectory(console)
        .getRepairDirectory()
        .resolve(
            name.substring(0, Math.min(name.length(), 100))
                + "-"
                + FILE_TIME.format(Instant.now())
                + ".sql");
  }
}
