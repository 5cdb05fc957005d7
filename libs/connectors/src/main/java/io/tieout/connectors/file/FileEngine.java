package io.tieout.connectors.file;

import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.DatabaseSession;
import java.sql.SQLException;
import java.util.Properties;

/** A directory of files. A pool connects through its own shared {@link FileSessions}. */
public class FileEngine extends DatabaseEngine {
  public FileEngine() {
    this("file", 0);
  }

  protected FileEngine(String scheme, int defaultPort) {
    super(scheme, scheme, defaultPort, null);
  }

  @Override
  public String buildJdbcUrl(String hostAndPort, String database) {
    return database;
  }

  /** {@code location} is a result of {@link #buildJdbcUrl}. */
  public FileStore openStore(String location, Properties options) {
    return new DataDirectory(location);
  }

  @Override
  public final DatabaseSession connect(String jdbcUrl, Properties properties) throws SQLException {
    return new FileSessions().connect(() -> openStore(jdbcUrl, properties));
  }
}
