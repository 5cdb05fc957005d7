package io.tieout.cli.command;

import static java.util.stream.Collectors.toList;

import io.tieout.cli.console.Console;
import io.tieout.cli.console.ErrorPrinter;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Compare;
import io.tieout.core.job.ComparisonJob;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.FileOptions;
import io.tieout.core.job.Job;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Suite;
import io.tieout.core.job.SuiteJob;
import io.tieout.core.load.LoadOptions;
import io.tieout.reports.ReportContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Compares two tables or files, or every table of two schemas.",
    customSynopsis = {
      "tieout diff URL TABLE URL TABLE [OPTION]...",
      "       tieout diff FILE URL TABLE [OPTION]...",
      "       tieout diff URL URL [-x COLUMN]... [--structure] [--format FORMAT]"
    },
    separator = " ",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  tieout diff postgresql://me@db1/shop orders mariadb://me@db2/shop orders",
      "  tieout diff \"$OLD\" orders \"$NEW\" sales.orders -k id -x loaded_at -w 'id > 9'",
      "  tieout diff \"$PRIMARY\" \"$REPLICA\""
    })
final class DiffCommand implements Subcommand {
  @Parameters(
      paramLabel = "URL [TABLE]",
      hideParamSyntax = true,
      description =
          "The source, then the target. A URL is postgresql://, mariadb://, sqlserver://, oracle:// or hana:// with user:password@host:port/database, or a JDBC URL. Either side may be a CSV, TSV, xlsx, Parquet or JSON Lines file, a directory of parts or a quoted glob instead, or s3://key:secret@bucket/prefix with a file as its table.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = {"-k", "--key"},
      paramLabel = "COLUMN",
      description =
          "A key column; repeat for more. Default: the source's primary key, else the whole row.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = {"-c", "--column"},
      paramLabel = "COLUMN",
      description = "Compares only this column; repeat for more.")
  List<String> only = new ArrayList<>();

  @Option(
      names = {"-x", "--exclude"},
      paramLabel = "COLUMN",
      description = "Leaves this column out; repeat for more. With two schemas, also TABLE.COLUMN.")
  List<String> exclude = new ArrayList<>();

  @Option(
      names = {"-w", "--where"},
      paramLabel = "SQL",
      description = "A condition that filters both sides.")
  @Nullable String where;

  @Option(
      names = "--row-security",
      description = "Accepts that row-level security policies filter the rows that are compared.")
  boolean rowSecurity;

  @Option(
      names = "--structure",
      description =
          "With two schemas, also compares types, nullability, keys, indexes and sequences.")
  boolean structure;

  @Mixin FileReadOptions files = new FileReadOptions();

  @Mixin LiveOptions live = new LiveOptions();

  @Mixin ReportOptions output = new ReportOptions();

  @Override
  public int run(Console console, ErrorPrinter errors) {
    SideArguments sides = new SideArguments(arguments);
    if (sides.areSchemas() && (!keys.isEmpty() || !only.isEmpty() || where != null)) {
      throw new UserErrorException(
          "-k, -c and -w apply to one pair of tables. Name a table after each URL.");
    }
    if (structure && !sides.areSchemas()) {
      throw new UserErrorException(
          "--structure applies to two schemas. Give two URLs and no table.");
    }
    FileOptions fileOptions = files.toFileOptions();
    if (fileOptions.hasAnyOption() && !sides.source.isFiles() && !sides.target.isFiles()) {
      throw new UserErrorException(
          "Options such as --delimiter apply to files, but both sides are databases.");
    }
    Compare compare =
        Compare.of(
                toDataset(sides, sides.source, fileOptions),
                toDataset(sides, sides.target, fileOptions),
                toSourceTexts(keys),
                toSourceTexts(only),
                toSourceTexts(exclude))
            .withRecheck(live.toRecheck());
    Job job =
        sides.areSchemas()
            ? new SuiteJob("diff", List.of(), live.toLimits(sides), Suite.of(compare, structure))
            : new ComparisonJob("diff", List.of(), live.toLimits(sides), compare);
    return output.print(
        console,
        () -> new ReportContext(job, Instant.now(), null),
        listener ->
            LocalEngineRunner.withEngine(
                sides.createConnections(), engine -> engine.run(job, LoadOptions.NONE, listener)));
  }

  private Dataset toDataset(
      SideArguments sides, SideArguments.SideArgument side, FileOptions fileOptions) {
    return sides
        .toDataset(side, where)
        .withRowSecurity(rowSecurity)
        .withFiles(side.isFiles() ? fileOptions : FileOptions.NONE);
  }

  private static List<SourceText> toSourceTexts(List<String> names) {
    return names.stream().map(SourceText::of).collect(toList());
  }
}
