package io.tieout.cli.command;

import io.tieout.connectors.ConnectionRegistry;
import io.tieout.connectors.ConnectionUrl;
import io.tieout.connectors.file.FileFormat;
import io.tieout.core.config.UrlParts;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The two sides that {@code diff} and {@code init} take. Messages quote no URL. */
final class SideArguments {
  /** A database or directory, and a table unless the whole schema is compared. */
  static final class SideArgument {
    /** Also the name of its connection. */
    final String role;

    final String url;
    final @Nullable String table;

    private SideArgument(String role, String url, @Nullable String table) {
      this.role = role;
      this.url = url;
      this.table = table;
    }

    boolean isFiles() {
      return url.matches("(?i)(file|s3)://.*");
    }

    String requireTable() {
      if (table == null) {
        throw new UserErrorException("The " + role + " needs a table after its URL.");
      }
      return table;
    }
  }

  /** A directory, and a pattern below it. */
  private static final Pattern GLOB = Pattern.compile("([^*?\\[{:@]*/|)([^/:@]*[*?\\[{][^:@]*)");

  /** A directory's URL, a file name or glob, and the URL's options. */
  private static final Pattern FILE_URL =
      Pattern.compile("(?i)((?:file|s3)://[^?*\\[{]*/)([^?@]+)(\\?.*|)");

  private static final List<String> ROLES = List.of("source", "target");

  final SideArgument source;
  final SideArgument target;

  SideArguments(List<String> arguments) {
    List<SideArgument> sides = new ArrayList<>();
    int index = 0;
    while (index < arguments.size() && sides.size() < ROLES.size()) {
      String role = ROLES.get(sides.size());
      String url = arguments.get(index++);
      if (url.isBlank()) {
        throw new UserErrorException(
            "The " + role + "'s URL is empty. If it comes from a shell variable, is that set?");
      }
      if (!ConnectionUrl.isUrl(url)) {
        sides.add(parseFile(role, url));
        continue;
      }
      boolean hasTable = index < arguments.size() && !ConnectionUrl.isUrl(arguments.get(index));
      // The last argument is the target, not the source's table.
      boolean isNextTarget = sides.isEmpty() && index == arguments.size() - 1;
      SideArgument file = hasTable && !isNextTarget ? null : parseFileUrl(role, url);
      sides.add(
          file != null
              ? file
              : new SideArgument(role, url, hasTable ? arguments.get(index++) : null));
    }
    if (sides.size() < ROLES.size() || index < arguments.size()) {
      throw new UserErrorException(
          "Give exactly two sides, each a URL and a table, or a file: URL TABLE URL TABLE.");
    }
    source = sides.get(0);
    target = sides.get(1);
  }

  /** Null unless the path of {@code url} ends in the extension of a file format. */
  private static @Nullable SideArgument parseFileUrl(String role, String url) {
    Matcher parts = FILE_URL.matcher(url);
    return parts.matches() && FileFormat.findByExtension(parts.group(2)).isPresent()
        ? new SideArgument(role, parts.group(1) + parts.group(3), UrlParts.decode(parts.group(2)))
        : null;
  }

  /** The file's directory is the connection. A symbolic link in {@code path} is resolved. */
  private static SideArgument parseFile(String role, String path) {
    try {
      Matcher glob = GLOB.matcher(path);
      if (glob.matches() && !Files.exists(Path.of(path))) {
        return new SideArgument(
            role, Path.of(glob.group(1)).toRealPath().toUri().toString(), glob.group(2));
      }
      Path file = Path.of(path).toRealPath();
      if (Files.isRegularFile(file) || (Files.isDirectory(file) && file.getParent() != null)) {
        return new SideArgument(
            role, file.resolve("..").normalize().toUri().toString(), file.getFileName().toString());
      }
      throw new UserErrorException(
          "The "
              + role
              + " must be a regular file or a directory of part files, since it is read more than once.");
    } catch (IOException | InvalidPathException e) {
      // Anything else may be a mistyped URL, with its password.
      String quotedPath = path.matches("[^:@=\\p{Cntrl}]+\\.\\w+") ? ", `" + path + "`," : "";
      throw new UserErrorException(
          "The "
              + role
              + quotedPath
              + " is not a URL such as postgresql://user@host/database, and there is no such file.");
    }
  }

  /** The dataset has no table if both sides are schemas. */
  Dataset toDataset(SideArgument side, @Nullable String where) {
    return Dataset.ofTable(side.role, areSchemas() ? null : side.requireTable(), where);
  }

  boolean areSchemas() {
    return source.table == null && target.table == null;
  }

  ConnectionRegistry createConnections() {
    return ConnectionRegistry.fromEnvironment(Map.of())
        .withConnection(source.role, source.url)
        .withConnection(target.role, target.url);
  }
}
