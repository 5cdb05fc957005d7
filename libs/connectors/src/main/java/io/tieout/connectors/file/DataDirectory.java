package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A local directory. A path or a link that leads outside it is treated as missing. */
final class DataDirectory implements FileStore {
  private final Path path;

  DataDirectory(String path) {
    this.path = Path.of(path);
    if (!Files.isDirectory(this.path)) {
      throw new UserErrorException("The directory " + path + " does not exist.");
    }
  }

  @Override
  public Optional<DataFile> findFile(String name) {
    return resolve(name).filter(Files::isRegularFile).map(file -> LocalFile.of(name, file));
  }

  @Override
  public List<String> listNames(String directory, int depth) {
    return listEntries(directory, depth).stream().filter(this::isFile).collect(toList());
  }

  @Override
  public List<String> listSkippedLinks(String directory, int depth) {
    return listEntries(directory, depth).stream()
        .filter(
            name ->
                !name.equals(directory)
                    && Files.isSymbolicLink(path.resolve(name))
                    && !isFile(name))
        .map(name -> Files.isDirectory(path.resolve(name)) ? name + "/" : name)
        .collect(toList());
  }

  private boolean isFile(String name) {
    return resolve(name).filter(Files::isRegularFile).isPresent();
  }

  private List<String> listEntries(String directory, int depth) {
    Path start = resolve(directory).filter(Files::isDirectory).orElse(null);
    if (start == null) {
      return List.of();
    }
    try (Stream<Path> entries = Files.walk(start, depth)) {
      return entries.map(entry -> directory + start.relativize(entry)).collect(toList());
    } catch (IOException | UncheckedIOException e) {
      throw new UserErrorException("Cannot list the files of " + path.resolve(directory) + ".");
    }
  }

  private Optional<Path> resolve(String name) {
    try {
      Path relative = Path.of(name);
      if (relative.isAbsolute() || relative.normalize().startsWith("..")) {
        return Optional.empty();
      }
      Path root = path.toRealPath();
      return Optional.of(root.resolve(relative).toRealPath()).filter(real -> real.startsWith(root));
    } catch (IOException | InvalidPathException e) {
      return Optional.empty();
    }
  }
}
