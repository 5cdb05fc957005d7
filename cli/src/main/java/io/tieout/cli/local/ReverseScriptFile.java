package io.tieout.cli.local;

import static java.util.Objects.requireNonNull;

import io.tieout.core.error.UserErrorException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A new file for the reverse script of a repair. It holds row values, so only its owner can read
 * it.
 */
public final class ReverseScriptFile {
  private static final int BUFFER_BYTES = 1 << 16;

  public final Path path;
  private boolean isWritten;

  /** Throws if {@code path} exists, since it may be the script of an earlier repair. */
  public ReverseScriptFile(Path path) {
    this.path = path.toAbsolutePath();
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      throw new UserErrorException(
          "--reverse-script must name a new file, but " + path + " exists.");
    }
  }

  /** Returns once the script is on disk. */
  public void write(Consumer<OutputStream> writer) {
    boolean isCreated = false;
    try {
      Files.createDirectories(
          requireNonNull(path.getParent()),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      try (FileChannel file =
          FileChannel.open(
              path,
              Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
        isCreated = true;
        OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES);
        writer.accept(out);
        out.flush();
        file.force(true);
        isWritten = true;
      }
    } catch (IOException e) {
      throw new UserErrorException(
          "Cannot write the reverse script " + path + ": " + e.getMessage());
    } finally {
      if (isCreated && !isWritten) {
        path.toFile().delete();
      }
    }
  }

  public boolean isWritten() {
    return isWritten;
  }

  /** Deletes the file if {@link #write} created it. */
  public void delete() {
    isWritten = isWritten && !path.toFile().delete();
  }
}
