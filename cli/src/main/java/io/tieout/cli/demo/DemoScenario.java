package io.tieout.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.InternalErrorException;
import io.tieout.core.error.Suggestion;
import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A class path directory under {@code examples/}, with SQL scripts and jobs. Each file's leading
 * comment is its caption.
 */
public final class DemoScenario {
  /** The connection that every example names. */
  public static final String CONNECTION = "demo";

  /** The connection whose directory has {@link #DATA_FILE}. */
  public static final String FILE_CONNECTION = "statements";

  public static final Example DATA_FILE = new Example("statement", "june.csv");

  private static final List<DemoScenario> ALL =
      List.of(
          new DemoScenario("orders", "A table and its copy", "data.sql", "run compare.yaml"),
          new DemoScenario(
              "order-totals",
              "Order headers against the sum of their items",
              "data.sql",
              "run by-organisation.yaml",
              "run totals-only.yaml"),
          new DemoScenario(
              "statement",
              "A bank statement against the ledger",
              "bookings.sql",
              "run compare.yaml"),
          new DemoScenario(
              "migration",
              "A migration, signed off and repaired",
              "data.sql",
              "repair shop.yaml",
              "repair shop.yaml --apply"),
          new DemoScenario(
              "continuous",
              "A copy, verified by its changes",
              "data.sql",
              "run compare.yaml",
              "changes.sql",
              "run compare.yaml",
              "reset compare.yaml"),
          new DemoScenario(
              "opportunities",
              "Three days of CRM snapshots, kept as history",
              "day-1.sql",
              "run load.yaml --as-of 2022-06-01",
              "day-2.sql",
              "run load.yaml --as-of 2022-06-02 --dry-run",
              "run load.yaml --as-of 2022-06-02",
              "day-3.sql",
              "run load.yaml --as-of 2022-06-03",
              "history load.yaml"),
          new DemoScenario(
              "latest-tests",
              "A flow that keeps each test's latest date",
              "data.sql",
              "preview flow.yaml --step latest",
              "run flow.yaml"));

  /** A script to execute, a data file, or a command to run on a job. */
  public static final class Example {
    public final String path;
    /** The arguments of {@code tieout}; none for a script. */
    public final List<String> command;

    private Example(String directory, String step) {
      List<String> arguments = new ArrayList<>(List.of(step.split(" ", -1)));
      int fileIndex = Math.min(1, arguments.size() - 1);
      this.path = "examples/" + directory + "/" + arguments.get(fileIndex);
      arguments.set(fileIndex, path);
      this.command = fileIndex == 0 ? List.of() : arguments;
    }

    public String readText() {
      try (InputStream in = DemoScenario.class.getResourceAsStream("/" + path)) {
        if (in == null) {
          throw new InternalErrorException("Missing class path resource " + path + ".");
        }
        return new String(in.readAllBytes(), UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    public String readCaption() {
      return readText()
          .lines()
          .takeWhile(line -> line.matches("(#|--) .*"))
          .map(line -> line.substring(line.indexOf(' ') + 1))
          .collect(joining(" "));
    }
  }

  public final String title;
  public final List<Example> steps;
  private final String directory;

  private DemoScenario(String directory, String title, String... steps) {
    this.directory = directory;
    this.title = title;
    this.steps = Arrays.stream(steps).map(step -> new Example(directory, step)).collect(toList());
  }

  /** Returns all scenarios if {@code names} is empty. */
  public static List<DemoScenario> findByNames(List<String> names) {
    List<String> knownNames = ALL.stream().map(scenario -> scenario.directory).collect(toList());
    for (String directory : names) {
      if (!knownNames.contains(directory)) {
        throw new UserErrorException(
            String.format(
                    "There is no scenario `%s`: they are %s.",
                    directory, String.join(", ", knownNames))
                + Suggestion.suggestName(directory, knownNames));
      }
    }
    return ALL.stream()
        .filter(scenario -> names.isEmpty() || names.contains(scenario.directory))
        .collect(toList());
  }
}
