package io.tieout.cli.serve;

import static java.util.Objects.requireNonNull;

import io.tieout.cli.console.Console;
import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Optional;

/** The directory in which {@code tieout serve} stores its state, secrets and URL. */
public final class ServerDataDirectory {
  public static final String VARIABLE = "TIEOUT_DATA";

  private static final int SECRET_BYTES = 32;

  final Path path;

  public ServerDataDirectory(Console console) {
    String configuredPath = console.environment.getOrDefault(VARIABLE, "");
    path =
        (configuredPath.isEmpty()
                ? console.getXdgDirectory("XDG_DATA_HOME", ".local/share")
                : Path.of(configuredPath))
            .toAbsolutePath();
  }

  /** The directory of the scripts that reverse repairs. It may not exist. */
  public Path getRepairDirectory() {
    return path.resolve("repairs");
  }

  /** The directory of the states of incremental jobs that run in this process. It may not exist. */
  public Path getIncrementalDirectory() {
    return path.resolve("incremental");
  }

  /** The URL of the running server that uses this directory, if any. */
  public Optional<String> readAddress() {
    return read("address")
        .map(text -> text.split(" ", 2))
        .filter(parts -> parts.length == 2 && parts[0].matches("\\d{1,18}"))
        .filter(parts -> ProcessHandle.of(Long.parseLong(parts[0])).isPresent())
        .map(parts -> parts[1]);
  }

  public Optional<String> readToken() {
    return read("token");
  }

  /** Creates the directory if needed, and locks it until the returned channel is closed. */
  FileChannel lock() throws IOException {
    if (!Files.isDirectory(path)) {
      Files.createDirectories(requireNonNull(path.getParent()));
      Files.createDirectory(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    FileChannel lock =
        FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw new UserErrorException(
          String.format(
              "Another `tieout serve` is using %s. Stop it, or set %s to another directory.",
              path, VARIABLE));
    }
    return lock;
  }

  /** Returns the path of a file with a random secret, which is generated on first use. */
  Path getOrCreateSecret(String name) throws IOException {
    if (read(name).isEmpty()) {
      byte[] random = new byte[SECRET_BYTES];
      new SecureRandom().nextBytes(random);
      write(name, String.format("%064x", new BigInteger(1, random)));
    }
    return path.resolve(name);
  }

  void writeAddress(String address) throws IOException {
    write("address", ProcessHandle.current().pid() + " " + address);
  }

  /** Writes atomically, with owner-only permissions. */
  Path write(String name, String line) throws IOException {
    Path temporaryFile = Files.createTempFile(path, name, ".new");
    Files.writeString(
        temporaryFile, line + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    return Files.move(temporaryFile, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  Optional<String> read(String name) {
    try {
      return Optional.of(Files.readString(path.resolve(name)).strip());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UserErrorException("Cannot read " + path.resolve(name) + ".");
    }
  }
}
