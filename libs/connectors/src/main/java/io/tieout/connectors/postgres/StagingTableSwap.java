package io.tieout.connectors.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TableReplacement;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.plan.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Turns a staging table into the table that this run created, without rewriting its rows. */
final class StagingTableSwap {
  private final TableName table;
  private final TableName staging;
  private final Map<String, String> stagedNames;
  private final TargetSession db;
  private final String sql;

  /** A column of the table. */
  private static final class Attribute {
    final String name;

    /** With its collation. */
    final String type;

    final boolean isNotNull;

    /** The sequence of an identity, as SQL; otherwise null. */
    final @Nullable String sequence;

    Attribute(ResultSet row) throws SQLException {
      this.name = row.getString(1);
      this.type = row.getString(2);
      this.isNotNull = row.getBoolean(3);
      this.sequence = row.getString(4);
    }
  }

  StagingTableSwap(TableReplacement replacement, TargetSession db) {
    this.table = replacement.table;
    this.staging = replacement.staging;
    this.stagedNames = replacement.stagedNames;
    this.db = db;
    this.sql = db.quoteTable(table);
  }

  /** Logical replication would publish the rows early, and under the staging table's name. */
  void prepareStaging() throws SQLException {
    if (db.queryLong("select count(*) where current_setting('wal_level') = 'logical'") > 0) {
      return;
    }
    String alter = "alter table " + db.quoteTable(staging);
    db.run(alter + " set logged");
    for (Attribute column : readAttributes()) {
      String stagedName = stagedNames.get(column.name);
      if (column.sequence != null) {
        db.run(alter + " add " + db.quote(column.name) + " " + PostgresDdl.IDENTITY_TYPE);
      } else if (stagedName != null) {
        // Adding the column again moves it to its position in the table.
        db.run(alter + " drop " + stagedName + ", add " + stagedName + " " + column.type);
      } else if (column.isNotNull) {
        // Otherwise adding the primary key would scan every row for NULLs.
        db.run(alter + " alter column " + db.quote(column.name) + " set not null");
      }
    }
  }

  boolean replaceTable(List<Column> extraColumns, Map<String, String> constants)
      throws SQLException {
    InitialTableLoader loader = new InitialTableLoader(table, db);
    if (!loader.tryLock() || !canBeReplaced()) {
      return false;
    }
    List<Attribute> columns = readAttributes();
    loader.fillLocked(
        () -> {
          db.run("drop table " + sql);
          db.run("alter table " + db.quoteTable(staging) + " rename to " + db.quote(table.name));
          String drops =
              extraColumns.stream()
                  .filter(column -> !stagedNames.containsValue(column.name))
                  .map(column -> ", drop column " + column.name)
                  .collect(joining());
          db.run("alter table " + sql + " reset (autovacuum_enabled)" + drops);
          for (Attribute column : columns) {
            completeColumn(column, constants.get(column.name));
          }
          db.run(db.getDdl().markAsTemplate(table));
        });
    return true;
  }

  private void completeColumn(Attribute column, @Nullable String constant) throws SQLException {
    String alter = "alter table " + sql;
    String name = db.quote(column.name);
    if (stagedNames.containsKey(column.name)) {
      db.run(alter + " rename " + stagedNames.get(column.name) + " to " + name);
    } else if (constant != null) {
      // From PostgreSQL 11, the existing rows get a constant default from the catalog.
      db.run(alter + " add " + name + " " + column.type + " default " + constant);
      db.run(alter + " alter " + name + " drop default");
    } else if (column.sequence != null) {
      String current =
          db.session
              .queryStrings(
                  "select pg_get_serial_sequence("
                      + db.toLiteral(sql)
                      + ", "
                      + db.toLiteral(column.name)
                      + ")")
              .get(0);
      String original = requireNonNull(QualifiedName.parse(column.sequence)).getLastPart().text;
      db.run("alter sequence " + current + " rename to " + db.quote(original));
    }
  }

  private List<Attribute> readAttributes() throws SQLException {
    return db.session.queryRows(
        "select attname, format_type(atttypid, atttypmod) || case when attcollation = 0 then '' else ' collate ' || (select format('%I.%I', n.nspname, c.collname) from pg_catalog.pg_collation c, pg_catalog.pg_namespace n where c.oid = attcollation and n.oid = c.collnamespace) end,"
            + " attnotnull, pg_get_serial_sequence(attrelid::regclass::text, attname)"
            + " from pg_catalog.pg_attribute where attnum > 0 and not attisdropped and attrelid = "
            + PostgresDialect.toOid(table)
            + " order by attnum",
        Attribute::new);
  }

  /**
   * One transaction created both tables. A row, grant, trigger, view or index added since would be
   * lost with the table; all but the row appear as catalog rows with a different xmin.
   */
  private boolean canBeReplaced() throws SQLException {
    String query =
        String.format(
            "select count(*) from pg_catalog.pg_class t, pg_catalog.pg_class s"
                + " where t.oid = %s and s.oid = %s and s.relpersistence = 'p' and s.xmin = t.xmin"
                + " and not exists (select from pg_catalog.pg_depend d where d.refobjid = t.oid and not d.xmin = t.xmin)"
                + " and not exists (select from pg_catalog.pg_attribute a where a.attrelid = t.oid and not a.xmin = t.xmin)"
                + " and not exists (select from pg_catalog.pg_description c where c.objoid = t.oid and not c.xmin = t.xmin)"
                + " and not exists (select from %s)",
            PostgresDialect.toOid(table), PostgresDialect.toOid(staging), sql);
    return db.queryLong(query) > 0;
  }
}
