package io.tieout.connectors.file;

import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import org.apache.commons.io.function.IOFunction;

/** A file of a {@link DataDirectory}. */
final class LocalFile extends DataFile {
  private final Path path;

  /**
   * The time of the last change to the inode, which a writer cannot set back; where there is one.
   */
  private final String changeTime;

  private LocalFile(String name, Path path, BasicFileAttributes attributes) throws IOException {
    super(name, attributes.size(), attributes.size() + " " + attributes.lastModifiedTime());
    this.path = path;
    this.changeTime = readChangeTime(path);
  }

  static DataFile of(String name, Path path) {
    try {
      return new LocalFile(name, path, Files.readAttributes(path, BasicFileAttributes.class));
    } catch (IOException e) {
      throw new UserErrorException("Cannot read `" + name + "`: it was removed during the run.");
    }
  }

  @Override
  public SeekableByteChannel openChannel() throws IOException {
    return Files.newByteChannel(path, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  boolean hasFastSeeks() {
    return true;
  }

  @Override
  public <T> T withLocalPath(IOFunction<Path, T> opener) throws IOException {
    return opener.apply(path);
  }

  @Override
  public void requireUnchanged() {
    LocalFile current = (LocalFile) of(name, path);
    if (!current.version.equals(version) || !current.changeTime.equals(changeTime)) {
      throw createChangedError();
    }
  }

  private static String readChangeTime(Path path) throws IOException {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix")
        ? String.valueOf(Files.getAttribute(path, "unix:ctime"))
        : "";
  }
}
