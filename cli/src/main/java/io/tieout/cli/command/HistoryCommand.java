package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.report.HistoryFormatter;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.JobFile;
import io.tieout.core.job.LoadJob;
import io.tieout.core.load.HistoryCheckResult;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.result.Preview;
import io.tieout.engine.JobEngine;
import io.tieout.reports.terminal.Terminal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "history",
    description =
        "Prints a load's history: versions, the rows at a time, changes or runs; or checks it.",
    separator = " ",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  tieout history opportunities.yaml --key 1042",
      "  tieout history opportunities.yaml --as-of 2022-06-30 --limit 1000",
      "  tieout history opportunities.yaml --from 2022-06-01 --to 2022-06-30",
      "  tieout history opportunities.yaml --check"
    })
final class HistoryCommand implements Subcommand {
  @Mixin JobOptions job = new JobOptions();
  @Mixin RowOptions output = new RowOptions();

  @Option(
      names = {"-k", "--key"},
      paramLabel = "VALUE",
      description =
          "The key's value; repeat it for each key column, in their order. Default: all keys.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "Only the rows that were current then. UTC unless it has an offset.")
  @Nullable String asOf;

  @Option(names = "--from", paramLabel = "TIME", description = "Lists the changes after this time.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "With --from: up to and including this time. Default: all later ones.")
  @Nullable String to;

  @Option(names = "--runs", description = "Lists the target's runs, newest first.")
  boolean listsRuns;

  @Option(
      names = "--check",
      description =
          "Lists overlapping versions, wrong flags and wrong hashes. Exits with 1 if there are any.")
  boolean checks;

  @Override
  public int run(Console console, ErrorPrinter errors) {
    validateOptions();
    JobFile file = job.read();
    LoadJob load = requireLoad(file);
    return LocalEngineRunner.withEngine(
        file,
        console,
        engine ->
            checks
                ? printCheck(engine.openHistory(load).checkVersions(output.limit), console)
                : output.print(console, limit -> queryRows(engine, load, limit)));
  }

  static LoadJob requireLoad(JobFile file) {
    if (!(file.getJob() instanceof LoadJob)) {
      throw new UserErrorException("Only a `load` job has a history.");
    }
    return (LoadJob) file.getJob();
  }

  private void validateOptions() {
    output.validate();
    if (Stream.of(asOf != null, from != null, listsRuns, checks).filter(isSet -> isSet).count()
        > 1) {
      throw new UserErrorException("Give only one of --as-of, --from, --runs and --check.");
    }
    if (to != null && from == null) {
      throw new UserErrorException("--to requires --from.");
    }
    if (!key.isEmpty() && (listsRuns || checks)) {
      throw new UserErrorException("--key cannot be combined with --runs or --check.");
    }
  }

  private Preview queryRows(JobEngine engine, LoadJob load, int limit) {
    if (listsRuns) {
      return HistoryFormatter.toRows(engine.openHistory(load).listRuns(limit));
    }
    if (from == null) {
      return engine.queryHistory(
          load.load.target, key, asOf == null ? null : LoadOptions.parseTime(asOf), limit);
    }
    Instant start = LoadOptions.parseTime("--from", from);
    Instant end = to == null ? null : LoadOptions.parseTime("--to", to);
    if (end != null && !end.isAfter(start)) {
      throw new UserErrorException("--to must be after --from, but was " + end + ".");
    }
    return engine.openHistory(load).listChanges(key, start, end, limit);
  }

  private int printCheck(HistoryCheckResult result, Console console) {
    boolean isTable = output.format == RowFormat.TABLE;
    if (result.problemCount > 0 || !isTable) {
      output.print(console, limit -> result.problems);
    }
    if (isTable) {
      console.print(HistoryFormatter.formatVerdict(result, console.getTerminal()));
    } else {
      HistoryFormatter.formatVerdict(result, new Terminal(Integer.MAX_VALUE, false))
          .forEach(console.getErr()::println);
    }
    return ExitStatus.of(result.problemCount == 0);
  }
}
