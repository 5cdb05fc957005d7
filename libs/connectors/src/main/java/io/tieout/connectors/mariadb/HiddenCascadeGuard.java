package io.tieout.connectors.mariadb;

import io.tieout.connectors.dialect.TargetSession;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The catalog hides the foreign keys of tables that the account has no grant on, but InnoDB still
 * runs their actions. Only {@code foreign_key_checks = 0} disables those.
 */
final class HiddenCascadeGuard {
  private static final Pattern GLOBAL_SELECT =
      Pattern.compile("GRANT (?:ALL PRIVILEGES|SELECT)[A-Z_, ]* ON \\*\\.\\* TO ");

  private HiddenCascadeGuard() {}

  /** Returns the number of rows that each UPDATE or DELETE of {@code statements} matched. */
  static long[] runStatements(List<String> statements, TargetSession db) throws SQLException {
    if (canSeeAllForeignKeys(db) || db.queryLong("select @@foreign_key_checks") == 0) {
      return db.runBatch(statements);
    }
    // The first execution enforces the constraints. Its row locks outlast the rollback.
    db.run("savepoint tieout_cascade");
    db.runBatch(statements);
    db.run("rollback to savepoint tieout_cascade");
    db.run("set foreign_key_checks = 0");
    try {
      return db.runBatch(statements);
    } finally {
      db.run("set foreign_key_checks = 1");
    }
  }

  /** SHOW GRANTS includes the active roles, and MySQL's partial revokes. */
  private static boolean canSeeAllForeignKeys(TargetSession db) throws SQLException {
    List<String> grants = db.session.queryStrings("show grants");
    return grants.stream().anyMatch(grant -> GLOBAL_SELECT.matcher(grant).lookingAt())
        && grants.stream().noneMatch(grant -> grant.startsWith("REVOKE"));
  }
}
