package io.tieout.cli.console;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.Failure;
import io.tieout.core.error.StackTraces;
import io.tieout.core.error.TieoutException;
import io.tieout.reports.CellText;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Prints failures to standard error with passwords redacted, by default without stack traces. */
public final class ErrorPrinter {
  private static final String STACK_TRACE_VARIABLE = "TIEOUT_STACK_TRACE";
  private static final String PROGRAM = "tieout";
  /** Matches an argument that may contain a password, even in a malformed URL. */
  private static final Pattern SECRET_ARGUMENT =
      Pattern.compile("(?is)[\\w+.-]+:(?!:).*@.*|.*(password|pwd)=.*");

  private static final Pattern PASSWORD_IN_URL = Pattern.compile("(://[^\\s:/]*:)\\S*@");

  private final Console console;
  private final List<String> secrets;

  public ErrorPrinter(Console console, List<String> arguments) {
    this.console = console;
    this.secrets =
        arguments.stream()
            .flatMap(
                argument -> Stream.of(argument, argument.replaceFirst("^--[\\w-]+=|^-\\w", "")))
            .filter(argument -> SECRET_ARGUMENT.matcher(argument).matches())
            .sorted(comparingInt(String::length).reversed())
            .collect(toList());
  }

  public void print(Throwable thrown) {
    print(thrown, null);
  }

  /** Whether internal errors are to be printed with their stack traces, for a bug report. */
  public boolean isStackTraceEnabled() {
    return !console.environment.getOrDefault(STACK_TRACE_VARIABLE, "").matches("(?i)|0|false");
  }

  /** A failure that has a line is shown as {@code jobFile:line: message}. */
  public void print(Throwable thrown, @Nullable String jobFile) {
    for (Failure failure :
        thrown instanceof TieoutException
            ? ((TieoutException) thrown).getFailures()
            : List.of(Failure.of(thrown))) {
      String text =
          (failure.line > 0 && jobFile != null ? jobFile + ":" + failure.line : PROGRAM)
              + ": "
              + failure.message;
      for (String secret : secrets) {
        text = text.replace(secret, "(hidden)");
      }
      text = PASSWORD_IN_URL.matcher(text).replaceAll("$1***@");
      console.getErr().println(text.lines().map(CellText::formatName).collect(joining("\n")));
      if (failure.category == Failure.Category.BUG && isStackTraceEnabled()) {
        console.getErr().println(StackTraces.of(thrown));
      } else if (failure.message.startsWith("Internal error")) {
        console
            .getErr()
            .println("For a bug report, run it again with " + STACK_TRACE_VARIABLE + "=1.");
      }
    }
  }
}
