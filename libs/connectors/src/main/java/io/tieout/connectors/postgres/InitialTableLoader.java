package io.tieout.connectors.postgres;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import java.sql.SQLException;
import java.util.List;

/** Loads the first rows into a table that this run created, then builds its indexes. */
final class InitialTableLoader {
  private final TableName table;
  private final String sql;
  private final TargetSession db;

  InitialTableLoader(TableName table, TargetSession db) {
    this.table = table;
    this.sql = db.quoteTable(table);
    this.db = db;
  }

  void fillTable(TargetSession.Action inserts) throws SQLException {
    if (tryLock()) {
      fillLocked(inserts);
    } else {
      inserts.run();
    }
  }

  /** False if a session is using the table. Waiting for it would make new readers queue. */
  boolean tryLock() throws SQLException {
    try {
      String lock = "lock table " + sql + " in access exclusive mode nowait";
      db.run("savepoint tieout_lock; " + lock + "; release tieout_lock");
      return true;
    } catch (SQLException e) {
      if (!PostgresDdlRunner.LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
        throw e;
      }
      db.run("rollback to tieout_lock; release tieout_lock");
      return false;
    }
  }

  void fillLocked(TargetSession.Action inserts) throws SQLException {
    List<List<String>> indexes =
        db.session.queryRows(
            "select case when c.oid is null then format('drop index %s', i.indexrelid::regclass) else format('alter table %s drop constraint %I', i.indrelid::regclass, c.conname) end,"
                + " case when c.oid is null then pg_get_indexdef(i.indexrelid) else format('alter table %s add constraint %I %s', i.indrelid::regclass, c.conname, pg_get_constraintdef(c.oid)) end"
                + " from pg_catalog.pg_index i left join pg_catalog.pg_constraint c on c.conindid = i.indexrelid and c.conrelid = i.indrelid"
                + " where i.indrelid = "
                + PostgresDialect.toOid(table),
            row -> List.of(row.getString(1), row.getString(2)));
    for (List<String> index : indexes) {
      db.run(index.get(0));
    }
    inserts.run();
    for (List<String> index : indexes) {
      db.run(index.get(1));
    }
    db.run("analyze " + sql);
  }
}
