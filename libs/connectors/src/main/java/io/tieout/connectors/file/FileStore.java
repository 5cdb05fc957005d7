package io.tieout.connectors.file;

import java.util.List;
import java.util.Optional;

/** The files of one connection. Nothing outside its root is accessible. */
public interface FileStore extends AutoCloseable {
  /** {@code name} is relative to the root. A name that leads outside it is treated as missing. */
  Optional<DataFile> findFile(String name);

  /**
   * The names, relative to the root, of the files up to {@code depth} levels below {@code
   * directory}, which is empty or ends with a slash.
   */
  List<String> listNames(String directory, int depth);

  /**
   * The symbolic links that {@link #listNames} does not follow: those that are dangling or lead
   * outside the root, and, with a trailing slash, those to a directory.
   */
  default List<String> listSkippedLinks(String directory, int depth) {
    return List.of();
  }

  @Override
  default void close() {}
}
