package io.tieout.cli.command;

import static java.util.stream.Collectors.toList;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.demo.DemoDatabase;
import io.tieout.cli.demo.DemoScenario;
import io.tieout.cli.serve.ServerDataDirectory;
import io.tieout.core.error.UserErrorException;
import io.tieout.reports.terminal.Terminal;
import io.tieout.reports.terminal.Terminal.Style;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "demo",
    description = "Runs the jobs in examples/ on an embedded PostgreSQL.",
    footer = {"%nExamples:", "  tieout demo", "  tieout demo order-totals"})
final class DemoCommand implements Subcommand {
  @Parameters(paramLabel = "SCENARIO", description = "A directory under examples/. Default: all.")
  List<String> names = new ArrayList<>();

  @Override
  public int run(Console console, ErrorPrinter errors) {
    List<DemoScenario> scenarios = DemoScenario.findByNames(names);
    try {
      Path directory = Files.createTempDirectory("tieout-demo-");
      try {
        return runScenarios(scenarios, directory, console);
      } finally {
        try (Stream<Path> files = Files.walk(directory)) {
          for (Path file : files.sorted(Comparator.reverseOrder()).collect(toList())) {
            Files.delete(file);
          }
        }
      }
    } catch (IOException e) {
      throw new UserErrorException("Cannot write to the temporary directory: " + e.getMessage());
    }
  }

  private static int runScenarios(List<DemoScenario> scenarios, Path directory, Console console)
      throws IOException {
    Terminal terminal = console.getTerminal();
    console.getErr().println("Starting an embedded PostgreSQL...");
    try (DemoDatabase database = DemoDatabase.start(console)) {
      Console demoConsole = withConnection(console, DemoScenario.CONNECTION, database.getUrl());
      for (DemoScenario scenario : scenarios) {
        console.print(
            List.of("", terminal.applyStyle(Style.STRONG, "═══ " + scenario.title + " ═══")));
        Set<String> captionedPaths = new HashSet<>();
        for (DemoScenario.Example step : scenario.steps) {
          console.print(List.of(""));
          if (captionedPaths.add(step.path)) {
            console.print(terminal.wrapText(Style.PLAIN, step.readCaption()));
          }
          if (step.command.isEmpty()) {
            database.execute(step.readText());
          } else if (runExample(step, directory, demoConsole, terminal) == ExitStatus.FAILED) {
            return ExitStatus.FAILED;
          }
        }
      }
    }
    console.print(List.of("", "Now on your own data: tieout diff URL TABLE URL TABLE"));
    return ExitStatus.OK;
  }

  private static Console withConnection(Console console, String name, String url) {
    return console.withVariable("TIEOUT_CONNECTION_" + name.toUpperCase(Locale.ROOT), url);
  }

  /**
   * Prints and runs the command on a copy of the job in {@code directory}, since the job may be in
   * the jar.
   */
  private static int runExample(
      DemoScenario.Example step, Path directory, Console console, Terminal terminal)
      throws IOException {
    console.print(
        List.of(
            terminal.applyStyle(Style.STRONG, "$ tieout " + String.join(" ", step.command)), ""));
    Path job = Files.writeString(directory.resolve("job.yaml"), step.readText());
    Files.writeString(
        directory.resolve(Path.of(DemoScenario.DATA_FILE.path).getFileName()),
        DemoScenario.DATA_FILE.readText());
    // The data directory receives a repair's reverse script and an incremental job's state.
    return TieoutCommand.execute(
        withConnection(console, DemoScenario.FILE_CONNECTION, directory.toUri().toString())
            .withVariable(ServerDataDirectory.VARIABLE, directory.toString()),
        step.command.stream()
            .map(argument -> argument.equals(step.path) ? job.toString() : argument)
            .toArray(String[]::new));
  }
}
