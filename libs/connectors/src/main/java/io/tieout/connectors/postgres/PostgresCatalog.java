package io.tieout.connectors.postgres;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.TableCatalog;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.catalog.ColumnDefinition;
import io.tieout.core.catalog.ColumnDefinition.Generation;
import io.tieout.core.catalog.ForeignKey;
import io.tieout.core.catalog.TableProperties;
import io.tieout.core.catalog.UniqueKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Reads {@code pg_catalog}, which shows every account all constraints and triggers. */
final class PostgresCatalog extends TableCatalog {
  private final String oid;
  /** Defines {@code tree}: the table, its partitions, child tables and, for a view, base tables. */
  private final String withTree;

  PostgresCatalog(DatabaseSession session, TableName table) {
    super(session, table);
    this.oid = PostgresDialect.toOid(table);
    this.withTree =
        "with recursive tree (id) as (select "
            + oid
            + "::oid union select e.id from tree, lateral (select inhrelid from pg_catalog.pg_inherits where inhparent = tree.id"
            + " union all select d.refobjid from pg_catalog.pg_rewrite w join pg_catalog.pg_depend d on d.objid = w.oid"
            + " and d.classid = 'pg_catalog.pg_rewrite'::regclass and d.refclassid = 'pg_catalog.pg_class'::regclass"
            + " where w.ev_class = tree.id and w.ev_type = '1') e (id)) ";
  }

  @Override
  public boolean canResolveViews() {
    return true;
  }

  /** A default depends on the sequence that it calls; an identity's sequence, on its column. */
  @Override
  public List<ColumnDefinition> readColumns() throws SQLException {
    return session.queryRows(
        "select a.attname, not a.attnotnull,"
            + " case when a.attgenerated <> '' then 'COMPUTED' when a.attidentity = 'a' then 'IDENTITY' else 'NONE' end,"
            + " coalesce((select format('%I.%I', n.nspname, s.relname) from pg_catalog.pg_attrdef f"
            + " join pg_catalog.pg_depend d on d.classid = 'pg_catalog.pg_attrdef'::regclass and d.objid = f.oid and d.refclassid = 'pg_catalog.pg_class'::regclass"
            + " join pg_catalog.pg_class s on s.oid = d.refobjid and s.relkind = 'S'"
            + " join pg_catalog.pg_namespace n on n.oid = s.relnamespace"
            + " where f.adrelid = a.attrelid and f.adnum = a.attnum and pg_get_expr(f.adbin, f.adrelid) like 'nextval(%' limit 1),"
            + " pg_get_serial_sequence(a.attrelid::regclass::text, a.attname))"
            + " from pg_catalog.pg_attribute a where a.attnum > 0 and not a.attisdropped and a.attrelid = "
            + oid
            + " order by a.attnum",
        row ->
            new ColumnDefinition(
                row.getString(1),
                row.getBoolean(2),
                Generation.valueOf(row.getString(3)),
                row.getString(4)));
  }

  /**
   * The copies of a key that PostgreSQL makes for partitions are left out. Before PostgreSQL 15, an
   * UPDATE that moves a row to another partition runs the key's ON DELETE action.
   */
  @Override
  public List<ForeignKey> readReferencingKeys() throws SQLException {
    return mergeForeignKeys(
        session.queryRows(
            withTree
                + ", keys as (select * from pg_catalog.pg_constraint where contype = 'f' and confrelid in (select id from tree))"
                + " select k.conname, n.nspname, c.relname, c.oid = "
                + oid
                + ", a.attname, r.attname, k.confdeltype in ('c', 'n', 'd'),"
                + " k.confupdtype in ('c', 'n', 'd') or (k.confdeltype in ('c', 'n', 'd') and exists (select from pg_catalog.pg_inherits where inhparent in (select id from tree))),"
                + " has_schema_privilege(n.oid, 'usage') and has_column_privilege(c.oid, a.attnum, 'select') and not row_security_active(c.oid)"
                + " from keys k join pg_catalog.pg_class c on c.oid = k.conrelid"
                + " join pg_catalog.pg_namespace n on n.oid = c.relnamespace"
                + " cross join unnest(k.conkey, k.confkey) with ordinality u (referencing, referenced, ordinal)"
                + " join pg_catalog.pg_attribute a on a.attrelid = k.conrelid and a.attnum = u.referencing"
                + " join pg_catalog.pg_attribute r on r.attrelid = k.confrelid and r.attnum = u.referenced"
                + " where k.conparentid not in (select oid from keys) order by k.oid, u.ordinal",
            row ->
                new ForeignKey(
                    row.getString(1),
                    dialect.quoteTable(new TableName(row.getString(2), row.getString(3))),
                    row.getBoolean(4),
                    List.of(row.getString(5)),
                    List.of(row.getString(6)),
                    row.getBoolean(7),
                    row.getBoolean(8),
                    row.getBoolean(9))));
  }

  @Override
  public TableProperties readProperties() throws SQLException {
    return session
        .queryRows(
            withTree
                + "select array(select tgname::text from pg_catalog.pg_trigger where not tgisinternal and tgenabled <> 'D' and tgrelid in (select id from tree)"
                + " union select rulename::text from pg_catalog.pg_rewrite where ev_type <> '1' and ev_enabled <> 'D' and ev_class in (select id from tree) order by 1),"
                + " array(select format('%I.%I', n.nspname, c.relname) from pg_catalog.pg_inherits i join pg_catalog.pg_class c on c.oid = i.inhrelid"
                + " join pg_catalog.pg_namespace n on n.oid = c.relnamespace where not c.relispartition and i.inhparent in (select id from tree)"
                + " order by 1), row_security_active("
                + oid
                + ")",
            row ->
                new TableProperties(readArray(row, 1), readArray(row, 2), row.getBoolean(3), true))
        .get(0);
  }

  /** {@code indnullsnotdistinct} is read through JSON because PostgreSQL 14 has no such column. */
  @Override
  protected List<UniqueKey> readUniqueKeys() throws SQLException {
    return session.queryRows(
        withTree
            + "select c.relname, array(select a.attname::text from pg_catalog.pg_attribute a where a.attrelid = i.indrelid"
            + " and (a.attnum = any ((i.indkey::int2[])[0:i.indnkeyatts - 1]) or (coalesce(i.indexprs, i.indpred) is not null and a.attnum in"
            + " (select d.refobjsubid from pg_catalog.pg_depend d where d.classid = 'pg_catalog.pg_class'::regclass and d.objid = i.indexrelid and d.refobjid = i.indrelid)))"
            + " order by a.attnum), to_jsonb(i) ->> 'indnullsnotdistinct' is distinct from 'true'"
            + " from pg_catalog.pg_index i join pg_catalog.pg_class c on c.oid = i.indexrelid"
            + " where i.indisunique and i.indimmediate and not c.relispartition and i.indrelid in (select id from tree) order by 1",
        row -> new UniqueKey(row.getString(1), readArray(row, 2), row.getBoolean(3)));
  }

  static List<String> readArray(ResultSet row, int index) throws SQLException {
    return List.of((String[]) row.getArray(index).getArray());
  }
}
