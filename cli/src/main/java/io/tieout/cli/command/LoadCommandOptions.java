package io.tieout.cli.command;

import io.tieout.core.load.LoadMode;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Option;

final class LoadCommandOptions {
  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "A load's change time, for an old snapshot. UTC unless it has an offset.")
  @Nullable String asOf;

  @Option(
      names = "--allow-future",
      description = "Accepts an --as-of more than a day ahead of the clock.")
  boolean allowFuture;

  @Option(names = "--dry-run", description = "Shows a load's changes and writes nothing.")
  boolean dryRun;

  @Option(
      names = "--backfill",
      description = "With --as-of, splices in a snapshot that is older than the last run.")
  boolean backfill;

  LoadMode getMode() {
    return backfill ? LoadMode.BACKFILL : LoadMode.LOAD;
  }
}
