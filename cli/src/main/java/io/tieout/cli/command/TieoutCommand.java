package io.tieout.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static picocli.CommandLine.ScopeType.INHERIT;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.core.error.UserErrorException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses the arguments, runs a subcommand, and maps its outcome to an exit status. */
@Command(
    name = "tieout",
    description =
        "Finds the rows that differ between two systems, and turns snapshots into history.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "%nExamples:",
      "  tieout demo",
      "  tieout diff postgresql://me@db1/shop orders mariadb://me@db2/shop orders",
      "  tieout init \"$ERP\" vbak \"$DWH\" orders > orders.yaml",
      "  tieout run orders.yaml --format jsonl",
      "%nExit status: 0 no differences or loaded, 1 differences found, 2 anything else.",
      "`tieout COMMAND --help` describes a command."
    })
public final class TieoutCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = INHERIT,
      order = 99,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      order = 100,
      description = "Shows the version.")
  boolean version;

  private TieoutCommand() {}

  public static int execute(Console console, String... arguments) {
    ErrorPrinter errors = new ErrorPrinter(console, List.of(arguments));
    String jobFile = null;
    try {
      rejectUndecodable(arguments);
      CommandLine commandLine = createCommandLine(console, arguments);
      ParseResult parsed = commandLine.parseArgs(arguments);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return ExitStatus.OK;
      }
      if (!parsed.hasSubcommand()) {
        commandLine.usage(console.getErr());
        return ExitStatus.FAILED;
      }
      CommandSpec command = getLeafCommand(parsed.subcommand()).commandSpec();
      jobFile = findJobFile(command);
      return ((Subcommand) command.userObject()).run(console, errors);
    } catch (ParameterException e) {
      errors.print(UsageErrorFormatter.of(e));
    } catch (RuntimeException | Error e) {
      errors.print(e, jobFile);
    }
    return ExitStatus.FAILED;
  }

  /** An option before the action, such as another --server, would otherwise be ignored. */
  private static ParseResult getLeafCommand(ParseResult parsed) {
    if (!parsed.hasSubcommand()) {
      return parsed;
    }
    if (!parsed.matchedOptions().isEmpty()) {
      throw new UserErrorException(
          "Put the options after `" + parsed.subcommand().commandSpec().name() + "`.");
    }
    return parsed.subcommand();
  }

  /** The file that a failure's line number refers to. */
  private static @Nullable String findJobFile(CommandSpec command) {
    for (CommandSpec mixin : command.mixins().values()) {
      if (mixin.userObject() instanceof JobOptions) {
        return ((JobOptions) mixin.userObject()).file;
      }
    }
    return null;
  }

  private static CommandLine createCommandLine(Console console, String[] arguments) {
    CommandLine commandLine = new CommandLine(new TieoutCommand());
    // Annotation scanning is slow, so diff and run register only themselves.
    if (arguments.length > 0 && arguments[0].equals("diff")) {
      commandLine.addSubcommand(new DiffCommand());
    } else if (arguments.length > 0 && arguments[0].equals("run")) {
      commandLine.addSubcommand(new RunCommand());
    } else {
      Stream.of(
              new DemoCommand(),
              new DiffCommand(),
              new HistoryCommand(),
              new InitCommand(),
              new PlanCommand(),
              new PreviewCommand(),
              new RunCommand(),
              new UndoCommand(),
              new AdoptCommand(),
              new AcceptCommand(),
              new RepairCommand(),
              new ResetCommand(),
              new CompletionCommand(),
              new JobsCommand(),
              new RunsCommand(),
              new ServeCommand())
          .forEach(commandLine::addSubcommand);
    }
    commandLine
        .setOut(new PrintWriter(console.getOut(), true, UTF_8))
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setCaseInsensitiveEnumValuesAllowed(true);
    String version = TieoutCommand.class.getPackage().getImplementationVersion();
    commandLine
        .getCommandSpec()
        .version("tieout " + Objects.requireNonNullElse(version, "(not packaged)"));
    return commandLine;
  }

  /** Java replaces what the locale cannot decode, and a filter on such text would match nothing. */
  private static void rejectUndecodable(String[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i].indexOf('\uFFFD') >= 0) {
        throw new UserErrorException(
            "Argument "
                + (i + 1)
                + " contains characters that this locale cannot decode. Set LC_ALL=C.UTF-8.");
      }
    }
  }
}
