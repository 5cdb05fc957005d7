package io.tieout.connectors.dialect;

import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Describes one engine. To add one, subclass this and list it in {@code EngineRegistry}. */
public abstract class DatabaseEngine {
  protected static final int CONNECT_TIMEOUT_SECONDS = 10;

  /** The URL scheme, which also identifies the engine in messages and stored runs. */
  public final String id;

  public final String schemeAlias;
  /** 0 if the engine's URL holds a path instead of a host. */
  public final int defaultPort;
  /** Null to report the driver's product name. */
  final @Nullable String productName;

  protected DatabaseEngine(
      String id, String schemeAlias, int defaultPort, @Nullable String productName) {
    this.id = id;
    this.schemeAlias = schemeAlias;
    this.defaultPort = defaultPort;
    this.productName = productName;
  }

  public String buildJdbcUrl(String hostAndPort, String database) {
    return "jdbc:" + id + "://" + hostAndPort + "/" + database;
  }

  /** Whether Tieout parses this engine's {@code jdbc:} URLs and translates their TLS options. */
  public boolean parsesUrlOptions() {
    return false;
  }

  /** Sets the driver's properties for libpq's {@code sslmode} and {@code sslrootcert}. */
  public void setTlsOptions(Properties properties, String mode, Optional<String> rootCertificate) {
    properties.setProperty("sslmode", mode);
    rootCertificate.ifPresent(file -> properties.setProperty("sslrootcert", file));
  }

  /** No other method may load the driver, since most runs do not need it. */
  public abstract DatabaseSession connect(String jdbcUrl, Properties properties)
      throws SQLException;

  public SqlExceptionClassifier createExceptionClassifier() {
    return new SqlExceptionClassifier(Set.of(), Set.of(), Set.of());
  }

  /** Null if the engine has no repair scripts. */
  public @Nullable ScriptDialect createScriptDialect() {
    return null;
  }

  /** Null if neither a load nor a repair script writes to the engine. */
  public @Nullable TableCatalog openCatalog(DatabaseSession session, TableName table) {
    return null;
  }

  public StructureReader openStructureReader(DatabaseSession session, TableName table) {
    return new StructureReader(session, table);
  }
}
