package io.tieout.connectors;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.file.FileEngine;
import io.tieout.connectors.hana.HanaEngine;
import io.tieout.connectors.jdbc.GenericEngine;
import io.tieout.connectors.mariadb.MariaDbEngine;
import io.tieout.connectors.oracle.OracleEngine;
import io.tieout.connectors.postgres.PostgresEngine;
import io.tieout.connectors.s3.S3Engine;
import io.tieout.connectors.sqlite.SqliteEngine;
import io.tieout.connectors.sqlserver.SqlServerEngine;
import java.util.List;

/** Every engine that Tieout supports. */
public final class EngineRegistry {

  static final DatabaseEngine GENERIC = new GenericEngine();

  private static final List<DatabaseEngine> ENGINES =
      List.of(
          new PostgresEngine(),
          new MariaDbEngine(),
          new SqlServerEngine(),
          new OracleEngine(),
          new HanaEngine(),
          new SqliteEngine(),
          new FileEngine(),
          new S3Engine());

  private EngineRegistry() {}

  /** Returns the engine whose id or alias is {@code scheme}, or else the generic JDBC engine. */
  public static DatabaseEngine getEngine(String scheme) {
    for (DatabaseEngine engine : ENGINES) {
      if (engine.id.equalsIgnoreCase(scheme) || engine.schemeAlias.equalsIgnoreCase(scheme)) {
        return engine;
      }
    }
    return GENERIC;
  }

  static String formatSchemes() {
    return ENGINES.stream().map(engine -> engine.id + "://").collect(joining(", "));
  }
}
