package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.cli.report.PlanFormatter;
import io.tieout.core.job.JobFile;
import io.tieout.core.result.JobPlan;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "plan",
    description = "Checks a job against its databases; prints its SQL and partitions.",
    separator = " ",
    sortOptions = false,
    footer = {"%nExample:", "  tieout plan orders.yaml --var since=2022-06-01"})
final class PlanCommand implements Subcommand {
  @Mixin JobOptions job = new JobOptions();

  @Override
  public int run(Console console, ErrorPrinter errors) {
    JobFile file = job.read();
    JobPlan plan =
        LocalEngineRunner.withEngine(file, console, engine -> engine.explain(file.getJob()));
    console.print(PlanFormatter.formatPlan(file.getJob().name, plan, console.getTerminal()));
    return ExitStatus.OK;
  }
}
