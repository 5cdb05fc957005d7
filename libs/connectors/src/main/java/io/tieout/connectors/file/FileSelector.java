package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.UserErrorException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Resolves a dataset's {@code table} to files. */
final class FileSelector {
  /** Excludes hidden files and directories, Excel's lock files and markers such as _SUCCESS. */
  private static final Pattern HIDDEN =
      Pattern.compile(
          "(^|/)(\\.|~\\$|_(SUCCESS|temporary|metadata|common_metadata|started_|committed_))");

  private static final Pattern TABLE_LOG =
      Pattern.compile("(.*/|)(?:_delta_log/.*|\\.hoodie/.*|metadata/[^/]*\\.metadata\\.json)");
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final int MAX_DEPTH = 16;
  private static final int MAX_TABLE_DEPTH = 5;
  private static final int MAX_FILES = 10_000;

  private final FileStore store;

  FileSelector(FileStore store) {
    this.store = store;
  }

  /** Removes the double quotes that a name may have. */
  static String unquote(String text) {
    return text.matches("\".+\"")
        ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
        : text;
  }

  /** The file {@code name}, or the files of that directory or glob, in the order of their names. */
  List<DataFile> findFiles(String name) {
    Optional<DataFile> literal = store.findFile(name);
    if (literal.isPresent()) {
      return List.of(literal.get());
    }
    Matcher wildcard = WILDCARD.matcher(name);
    List<String> names =
        wildcard.find()
            ? matchGlob(name, name.substring(0, name.lastIndexOf('/', wildcard.start()) + 1))
            : selectParts(name.endsWith("/") ? name : name + "/", MAX_DEPTH, relative -> true);
    if (names.size() > MAX_FILES) {
      throw new UserErrorException(
          String.format(
              "Cannot read `%s`: it has %d files, and the limit is %d.",
              name, names.size(), MAX_FILES));
    }
    return names.stream().sorted().map(this::requireFile).collect(toList());
  }

  /** Lists the root's files that have the extension of a format, and its directories of Parquet. */
  List<String> listTables() {
    return listVisible("", store.listNames("", MAX_TABLE_DEPTH))
        .filter(
            name ->
                FileFormat.findByExtension(name)
                    .filter(format -> !name.contains("/") || format instanceof ParquetFormat)
                    .isPresent())
        .map(name -> name.replaceFirst("/.*", ""))
        .distinct()
        .sorted()
        .collect(toList());
  }

  private List<String> matchGlob(String glob, String directory) {
    String pattern = glob.substring(directory.length());
    List<PathMatcher> matchers = compileGlob(pattern);
    // One more level shows a table format's log beside the matches.
    int depth = pattern.contains("**") ? MAX_DEPTH : pattern.split("/", -1).length + 1;
    return selectParts(
        directory,
        depth,
        relative ->
            relative.endsWith("/")
                ? mayMatchBelow(pattern, relative)
                : matchers.stream().anyMatch(matcher -> matcher.matches(Path.of(relative))));
  }

  /** Whether {@code pattern} could match a file below {@code directory}. */
  private static boolean mayMatchBelow(String pattern, String directory) {
    if (pattern.contains("**") || pattern.matches(".*\\{[^}]*/.*")) {
      return true;
    }
    List<String> segments = List.of(pattern.split("/", -1));
    Path path = Path.of(directory);
    return segments.size() > path.getNameCount()
        && compileGlob(String.join("/", segments.subList(0, path.getNameCount()))).stream()
            .anyMatch(matcher -> matcher.matches(path));
  }

  private List<String> selectParts(
      String directory, int depth, Predicate<String> matchesRelativeName) {
    List<String> names = store.listNames(directory, depth);
    Predicate<String> isPart = name -> matchesRelativeName.test(name.substring(directory.length()));
    List<String> parts = listVisible(directory, names).filter(isPart).collect(toList());
    Optional<String> link =
        listVisible(directory, store.listSkippedLinks(directory, depth)).filter(isPart).findFirst();
    if (link.isPresent()) {
      throw new UserErrorException(
          "Cannot read `"
              + link.get()
              + "`: it is a symbolic link that is dangling, leads outside the connection's directory or leads to a directory, so its rows would be missing. Replace it with its target, or use a glob that does not match it.");
    }
    for (String name : names) {
      Matcher log = TABLE_LOG.matcher(name);
      if (log.matches() && parts.stream().anyMatch(part -> part.startsWith(log.group(1)))) {
        throw new UserErrorException(
            "Cannot read `"
                + log.group(1)
                + "`: it is a Delta Lake, Iceberg or Hudi table, whose files include rows that were deleted. Export it as plain Parquet.");
      }
    }
    return parts;
  }

  private static Stream<String> listVisible(String directory, List<String> names) {
    return names.stream()
        .filter(name -> !HIDDEN.matcher(name.substring(directory.length())).find());
  }

  private DataFile requireFile(String name) {
    return store
        .findFile(name)
        .orElseThrow(
            () ->
                new UserErrorException(
                    "Cannot read `" + name + "`: it was removed during the run."));
  }

  /** As in a shell, two asterisks and a slash also match no directory at all. */
  private static List<PathMatcher> compileGlob(String pattern) {
    try {
      return Stream.of(pattern, pattern.replace("**/", ""))
          .map(glob -> FileSystems.getDefault().getPathMatcher("glob:" + glob))
          .collect(toList());
    } catch (PatternSyntaxException e) {
      throw new UserErrorException(
          "Cannot read `"
              + pattern
              + "`: there is no such file, and as a glob it is invalid ("
              + e.getDescription()
              + ").");
    }
  }
}
