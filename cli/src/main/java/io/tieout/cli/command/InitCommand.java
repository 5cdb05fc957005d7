package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.core.job.Compare;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.Suite;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description =
        "Prints a commented job file for two tables or files, or a suite for two schemas.",
    customSynopsis = {"tieout init [--load] URL TABLE URL TABLE", "       tieout init URL URL"},
    footer = {
      "%nExample:",
      "  tieout init \"$SOURCE_URL\" vbak \"$TARGET_URL\" orders > orders.yaml",
      "  tieout init \"$SOURCE_URL\" \"$TARGET_URL\" > migration.yaml"
    })
final class InitCommand implements Subcommand {
  @Parameters(
      paramLabel = "URL [TABLE]",
      hideParamSyntax = true,
      description =
          "The source, then the target; a file may stand for either. A URL that holds a password is written as ${SOURCE_URL} or ${TARGET_URL}.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--load",
      description = "Writes a load from the first table into the second, which need not exist.")
  boolean load;

  @Override
  public int run(Console console, ErrorPrinter errors) {
    SideArguments sides = new SideArguments(arguments);
    Dataset source = sides.toDataset(sides.source, null);
    Dataset target = sides.toDataset(sides.target, null);
    if (load) {
      sides.target.requireTable();
    }
    List<String> lines =
        LocalEngineRunner.withEngine(
            sides.createConnections(),
            engine -> {
              if (sides.areSchemas()) {
                Suite suite =
                    Suite.of(Compare.of(source, target, List.of(), List.of(), List.of()), false);
                return SuiteTemplate.buildSuite(sides, engine.pairTables(suite));
              }
              JobTemplate job = new JobTemplate(sides, engine.describeDataset(source, List.of()));
              return load
                  ? job.buildLoad()
                  : job.buildComparison(engine.describeDataset(target, List.of()));
            });
    console.print(lines);
    return ExitStatus.OK;
  }
}
