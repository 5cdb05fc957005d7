package io.tieout.connectors.postgres;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.IndexCatalog;
import io.tieout.connectors.dialect.TableName;
import java.sql.SQLException;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** PostgreSQL's B-tree indexes. */
final class PostgresIndexCatalog implements IndexCatalog {
  /**
   * Identifies a column's collation. Only byte order is the same everywhere: a locale's order
   * depends on the server's C or ICU library, so its identity includes the server's start time.
   */
  private static final String COLLATION =
      "select current_setting('server_encoding') || ' ' || case"
          + " when l.collname in ('C', 'POSIX') and l.collnamespace = 'pg_catalog'::regnamespace then 'bytes'"
          + " when l.collprovider = 'd' and d.datcollate in ('C', 'POSIX') and coalesce(to_jsonb(d) ->> 'datlocprovider', 'c') = 'c' then 'bytes'"
          + " else extract(epoch from pg_catalog.pg_postmaster_start_time()) || ' ' || md5(case when l.collprovider = 'd'"
          + " then (select jsonb_object_agg(key, value) from jsonb_each(to_jsonb(d)) where key ~ '^dat(coll|ctype|loc|icu)')"
          + " else to_jsonb(l) - array['oid', 'collname', 'collnamespace', 'collowner'] end::text) end"
          + " from pg_catalog.pg_collation l, pg_catalog.pg_database d"
          + " where l.oid = a.attcollation and d.datname = current_database()";

  /** An index serves {@code <} and ORDER BY only with its column's collation and the defaults. */
  @Override
  public List<IndexEntry> listEntries(DatabaseSession session, TableName table)
      throws SQLException {
    return session.queryRows(
        "select i.indexrelid, i.indisunique, coalesce(a.attname, ''),"
            + " coalesce(k.collation_id = a.attcollation and k.options = 0 and o.opcdefault, false), t.typname, ("
            + COLLATION
            + ") from pg_catalog.pg_index i"
            + " cross join unnest(i.indkey::int2[], i.indcollation::oid[], i.indclass::oid[], i.indoption::int2[])"
            + " with ordinality k (number, collation_id, class_id, options, ordinal)"
            + " join pg_catalog.pg_opclass o on o.oid = k.class_id"
            + " join pg_catalog.pg_am m on m.oid = o.opcmethod and m.amname = 'btree'"
            + " left join pg_catalog.pg_attribute a on a.attrelid = i.indrelid and a.attnum = k.number"
            + " left join pg_catalog.pg_type declared on declared.oid = a.atttypid"
            + " left join pg_catalog.pg_type t on t.oid = coalesce(nullif(declared.typbasetype, 0), declared.oid)"
            + " where i.indisvalid and i.indpred is null and i.indrelid = "
            + PostgresDialect.toOid(table)
            + " order by i.indisprimary desc, i.indexrelid, k.ordinal",
        row ->
            new IndexEntry(
                row.getString(1),
                row.getBoolean(2),
                false,
                row.getString(3),
                row.getBoolean(4) ? findOrdering(row.getString(5), row.getString(6)) : null));
  }

  @Override
  public String buildAfter(List<String> columns, List<String> values) {
    return "(" + String.join(", ", columns) + ") > (" + String.join(", ", values) + ")";
  }

  private static @Nullable String findOrdering(String type, String collation) {
    switch (type) {
      case "int2":
      case "int4":
      case "int8":
        return INTEGERS;
      case "numeric":
        return DECIMALS;
      case "date":
        return DATES;
      case "timestamp":
        return MICROSECOND_TIMESTAMPS;
      case "bytea":
        return BYTES;
      case "uuid":
      case "timestamptz":
        return "postgresql " + type;
      case "text":
      case "varchar":
        return "postgresql text " + collation;
      case "bpchar":
        return "postgresql char " + collation;
      default:
        return null;
    }
  }
}
