package io.tieout.cli.demo;

import io.tieout.cli.console.Console;
import io.tieout.core.error.InternalErrorException;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** A PostgreSQL on loopback whose data is deleted when it is closed or the process ends. */
public final class DemoDatabase implements AutoCloseable {
  private final EmbeddedPostgres server;

  private DemoDatabase(EmbeddedPostgres server) {
    this.server = server;
  }

  /** The binaries are extracted once, to a directory that no other user can write. */
  public static DemoDatabase start(Console console) {
    Path binaryDirectory =
        console.getXdgDirectory("XDG_CACHE_HOME", ".cache").resolve("postgresql");
    try {
      return new DemoDatabase(
          EmbeddedPostgres.builder()
              .setOverrideWorkingDirectory(binaryDirectory.toFile())
              .setLocaleConfig("locale", "C")
              .setServerConfig("listen_addresses", "localhost")
              .setServerConfig("unix_socket_directories", "")
              .setServerConfig("work_mem", "64MB")
              .setServerConfig("wal_level", "logical")
              .setPGStartupWait(Duration.ofMinutes(1))
              .start());
    } catch (IOException | IllegalStateException e) {
      throw new InternalErrorException("Cannot start the embedded PostgreSQL: " + e.getMessage());
    }
  }

  public String getUrl() {
    return "postgresql://postgres@localhost:" + server.getPort() + "/postgres";
  }

  public void execute(String script) {
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(script);
    } catch (SQLException e) {
      throw new InternalErrorException("Cannot create the example's tables: " + e.getMessage());
    }
  }

  @Override
  public void close() {
    try {
      server.close();
    } catch (IOException e) {
      throw new InternalErrorException("Cannot stop the embedded PostgreSQL: " + e.getMessage());
    }
  }
}
