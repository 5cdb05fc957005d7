package io.tieout.connectors.mariadb;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.plan.TableLocking;
import java.sql.SQLException;

/** Recognizes the storage engines that lock a whole table for a read. */
final class MariaDbLocking {
  private MariaDbLocking() {}

  /**
   * MyISAM's {@code update_time} is its data file's, which each statement writes through. The other
   * engines cache their pages, and MySQL caches that time, so they have no version.
   */
  static TableLocking read(DatabaseSession session, TableName table) throws SQLException {
    return session
        .queryRows(
            "select if(engine = 'MyISAM' and version() like '%MariaDB%', concat_ws(' ', create_time, update_time, table_rows), ''),"
                + " update_time >= now() - interval 1 second from information_schema.tables"
                + " where engine in ('MyISAM', 'MRG_MyISAM', 'Aria', 'MEMORY') and "
                + session.getDialect().matchTable(table, "table_schema", "table_name"),
            row -> new TableLocking(true, row.getString(1), row.getBoolean(2)))
        .stream()
        .findFirst()
        .orElse(TableLocking.NONE);
  }
}
