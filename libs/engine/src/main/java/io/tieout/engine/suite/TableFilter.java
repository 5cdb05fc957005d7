package io.tieout.engine.suite;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.core.catalog.InternalTables;
import io.tieout.core.error.Suggestion;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Suite;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A suite's {@code include} and {@code exclude}. Globs ignore letter case. */
final class TableFilter {
  private final List<Pattern> include;
  private final List<Pattern> exclude;
  private final List<Pattern> includedNames;

  /** Throws if one of the suite's globs must match one of {@code tableNames}, and does not. */
  TableFilter(Suite suite, List<String> tableNames) {
    suite.include.forEach(glob -> requireMatch(glob, "include", tableNames));
    // Tables such as tmp_* need not exist in every run, and excluding none hides nothing.
    suite.exclude.stream()
        .filter(glob -> !hasWildcard(glob))
        .forEach(glob -> requireMatch(glob, "exclude", tableNames));
    include = suite.include.stream().map(TableFilter::compileGlob).collect(toList());
    exclude = suite.exclude.stream().map(TableFilter::compileGlob).collect(toList());
    includedNames =
        suite.include.stream()
            .filter(glob -> !hasWildcard(glob))
            .map(TableFilter::compileGlob)
            .collect(toList());
  }

  /** {@code names} are those of one table on its sides. */
  boolean isSelected(String... names) {
    return (include.isEmpty() || matchesAny(include, names)) && !matchesAny(exclude, names);
  }

  /** Tieout's own tables hold the state of one database, so only their full name selects them. */
  boolean isSelectedWithoutEntry(String... names) {
    return isSelected(names)
        && (Stream.of(names).noneMatch(InternalTables::isReservedName)
            || matchesAny(includedNames, names));
  }

  static boolean hasWildcard(SourceText glob) {
    return glob.text.contains("*") || glob.text.contains("?");
  }

  private static boolean matchesAny(List<Pattern> globs, String... names) {
    return globs.stream().anyMatch(glob -> Stream.of(names).anyMatch(glob.asMatchPredicate()));
  }

  private static void requireMatch(SourceText glob, String field, List<String> tableNames) {
    if (tableNames.stream().noneMatch(compileGlob(glob).asMatchPredicate())) {
      throw glob.toError(
          "Cannot "
              + field
              + " `"
              + glob
              + "`: neither side has such a table."
              + Suggestion.suggestName(glob.text, tableNames));
    }
  }

  private static Pattern compileGlob(SourceText glob) {
    String regex =
        glob.text
            .replaceAll("\\*+", "*")
            .codePoints()
            .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)))
            .collect(joining());
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
  }
}
