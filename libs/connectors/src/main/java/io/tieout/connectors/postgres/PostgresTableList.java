package io.tieout.connectors.postgres;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.core.plan.TableList.ListedTable;
import java.sql.SQLException;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Lists a schema's tables, without those that are part of another table. */
final class PostgresTableList {
  private PostgresTableList() {}

  /**
   * A partition or child table is part of the root of its hierarchy in the same schema. A child is
   * listed as well if it has a column that it did not inherit. {@code relpages} takes no lock,
   * unlike {@code pg_relation_size}, but is 0 until the table is analyzed; its row count then
   * stands in, at 32 bytes for each row.
   */
  private static String buildQuery(String schemaSql) {
    return "with recursive listed as (select c.oid, c.relname, exists (select from pg_catalog.pg_inherits i join pg_catalog.pg_class p on p.oid = i.inhparent"
        + " where i.inhrelid = c.oid and p.relnamespace = c.relnamespace) as child"
        + " from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace where c.relkind in ('r', 'p') and n.nspname = "
        + schemaSql
        + "),"
        + " tree (root, id) as (select oid, oid from listed union select root, inhrelid from tree join pg_catalog.pg_inherits on inhparent = id)"
        + " select l.relname, l.child, sum(greatest(c.relpages::int8 * current_setting('block_size')::int8, pg_stat_get_live_tuples(c.oid) * 32))::int8"
        + " from listed l join tree on root = l.oid join pg_catalog.pg_class c on c.oid = id"
        + " where not l.child or exists (select from pg_catalog.pg_attribute where attrelid = l.oid and attnum > 0 and not attisdropped and attinhcount = 0)"
        + " group by 1, 2 order by 1";
  }

  static List<ListedTable> listTables(DatabaseSession session, @Nullable String schema)
      throws SQLException {
    String schemaSql = schema == null ? "current_schema()" : session.getDialect().toLiteral(schema);
    return session.queryRows(
        buildQuery(schemaSql),
        row -> new ListedTable(row.getString(1), row.getLong(3), row.getBoolean(2)));
  }
}
