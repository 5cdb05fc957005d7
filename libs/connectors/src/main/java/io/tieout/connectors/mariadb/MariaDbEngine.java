package io.tieout.connectors.mariadb;

import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.connectors.dialect.SqlExceptionClassifier;
import io.tieout.connectors.dialect.StructureReader;
import io.tieout.connectors.dialect.TableCatalog;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.error.UserErrorException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.mariadb.jdbc.Driver;

/** MariaDB 10.5 and MySQL 8.0.23, and later. */
public final class MariaDbEngine extends DatabaseEngine {

  public MariaDbEngine() {
    super("mariadb", "mysql", 3306, null);
  }

  @Override
  public boolean parsesUrlOptions() {
    return true;
  }

  @Override
  public void setTlsOptions(Properties properties, String mode, Optional<String> rootCertificate) {
    if (mode.equals("allow") || mode.equals("prefer")) {
      throw new UserErrorException(
          "MariaDB's driver has no `sslmode="
              + mode
              + "`: use disable, require, verify-ca or verify-full.");
    }
    properties.setProperty("sslMode", mode.equals("require") ? "trust" : mode);
    rootCertificate.ifPresent(file -> properties.setProperty("serverSslCert", file));
  }

  @Override
  public DatabaseSession connect(String jdbcUrl, Properties properties) throws SQLException {
    properties.putIfAbsent("connectTimeout", String.valueOf(CONNECT_TIMEOUT_SECONDS * 1000));
    properties.putIfAbsent("tcpKeepAlive", "true");
    for (String option :
        List.of(
            "tinyInt1isBit",
            "yearIsDateType",
            "transformedBitIsBoolean",
            "allowLocalInfile",
            "allowMultiQueries")) {
      properties.setProperty(option, "false");
    }
    // Only a statement that the server prepares has its rows sent in binary. None is used twice.
    properties.setProperty("useServerPrepStmts", "true");
    properties.setProperty("prepStmtCacheSize", "1");
    // The driver would print each error, which is reported anyway, on the console.
    System.setProperty("mariadb.logging.disable", "true");
    return new MariaDbSession(new Driver().connect(jdbcUrl, properties), this);
  }

  /** Transient: too many connections, shutdown, and killed connection. */
  @Override
  public SqlExceptionClassifier createExceptionClassifier() {
    return new SqlExceptionClassifier(Set.of(1040, 1053, 1203, 1927), Set.of(), Set.of());
  }

  @Override
  public ScriptDialect createScriptDialect() {
    return new MariaDbScript();
  }

  @Override
  public TableCatalog openCatalog(DatabaseSession session, TableName table) {
    return new MariaDbCatalog(session, table);
  }

  @Override
  public StructureReader openStructureReader(DatabaseSession session, TableName table) {
    return new MariaDbStructureReader(session, table);
  }
}
