package io.tieout.connectors.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.connectors.dialect.SqlExceptionClassifier;
import io.tieout.connectors.dialect.StructureReader;
import io.tieout.connectors.dialect.TableCatalog;
import io.tieout.connectors.dialect.TableName;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import org.postgresql.Driver;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL 12 and later. */
public final class PostgresEngine extends DatabaseEngine {

  public PostgresEngine() {
    super("postgresql", "postgres", 5432, "PostgreSQL");
  }

  @Override
  public String buildJdbcUrl(String hostAndPort, String database) {
    return super.buildJdbcUrl(hostAndPort, URLEncoder.encode(database, UTF_8).replace("+", "%20"));
  }

  @Override
  public boolean parsesUrlOptions() {
    return true;
  }

  @Override
  public DatabaseSession connect(String jdbcUrl, Properties properties) throws SQLException {
    properties.putIfAbsent("ApplicationName", "tieout");
    properties.putIfAbsent("assumeMinServerVersion", "12");
    properties.putIfAbsent("tcpKeepAlive", "true");
    properties.putIfAbsent("connectTimeout", String.valueOf(CONNECT_TIMEOUT_SECONDS));
    properties.putIfAbsent("loginTimeout", String.valueOf(2 * CONNECT_TIMEOUT_SECONDS));
    Connection connection = new Driver().connect(jdbcUrl, properties);
    if (connection == null) {
      throw new SQLException("the driver does not accept the URL");
    }
    return new PostgresSession(connection, this);
  }

  @Override
  public SqlExceptionClassifier createExceptionClassifier() {
    return new SqlExceptionClassifier(Set.of(), Set.of(), Set.of()) {
      /** The message may be localized, but the name of the server's function is not. */
      @Override
      protected boolean isRowSecurityError(SQLException error) {
        ServerErrorMessage message =
            error instanceof PSQLException ? ((PSQLException) error).getServerErrorMessage() : null;
        return message != null && "check_enable_rls".equals(message.getRoutine());
      }
    };
  }

  @Override
  public ScriptDialect createScriptDialect() {
    return new PostgresScript();
  }

  @Override
  public TableCatalog openCatalog(DatabaseSession session, TableName table) {
    return new PostgresCatalog(session, table);
  }

  @Override
  public StructureReader openStructureReader(DatabaseSession session, TableName table) {
    return new PostgresStructureReader(session, table);
  }
}
