package io.tieout.connectors.postgres;

import io.tieout.core.error.RestartRequiredException;
import java.util.List;

/**
 * Detects DDL that an imported snapshot does not hide.
 *
 * <p>PostgreSQL resolves names and storage by the current catalog, whatever the snapshot. After a
 * TRUNCATE, a rewrite or a swap by rename, an older snapshot therefore sees an empty table. A lock
 * would prevent that, but would block the application's DDL, and its readers behind that.
 *
 * <p>So each read ends by comparing the catalog in its snapshot, which a query on {@code pg_class}
 * returns, with the current one, which functions such as {@code pg_relation_filenode} return. The
 * read's own locks name every relation that it used, also through a view or a function, and keep
 * them unchanged until then.
 */
final class SnapshotValidator {
  /** The relations that the transaction read, and the partitions that they had in the snapshot. */
  private static final String RELATIONS =
      "with recursive tieout_read (oid) as ("
          + "select relation from pg_catalog.pg_locks where pid = pg_catalog.pg_backend_pid()"
          + " and locktype = 'relation' and relation >= 16384"
          + " and (pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, relation, 0)).type"
          + " in ('table', 'view', 'materialized view', 'foreign table')"
          + " union select inhrelid from pg_catalog.pg_inherits, tieout_read where inhparent = tieout_read.oid)";

  static final String QUERY =
      RELATIONS
          + " select coalesce(now.identity, format('%I.%I', n.nspname, c.relname))"
          + " from tieout_read r"
          + " cross join pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, r.oid, 0) now"
          + " left join pg_catalog.pg_class c on c.oid = r.oid"
          + " left join pg_catalog.pg_namespace n on n.oid = c.relnamespace"
          + " where c.oid is null"
          + " or c.relfilenode <> coalesce(pg_catalog.pg_relation_filenode(r.oid), 0)"
          + " or quote_ident(c.relname) is distinct from now.name"
          + " or quote_ident(n.nspname) is distinct from now.schema"
          // ATTACH, DETACH and DROP of a partition, and a renamed column, all show here.
          + " or exists (select from pg_catalog.pg_attribute where attrelid = r.oid and attnum > 0 and "
          + buildSupersededCondition()
          // A view's definition.
          + ") or exists (select from pg_catalog.pg_rewrite where ev_class = r.oid and "
          + buildSupersededCondition()
          + ") limit 1";

  private SnapshotValidator() {}

  /** {@code relations} is the result of {@link #QUERY}. */
  static void requireUnchanged(List<String> relations) {
    if (!relations.isEmpty()) {
      throw new RestartRequiredException(
          "The relation "
              + relations.get(0)
              + " was truncated, rewritten, renamed or altered while it was being read. Nothing was changed; run the job again.");
    }
  }

  /**
   * Whether a transaction that committed after the snapshot has replaced or deleted a catalog row.
   * Its 32-bit {@code xmax} is widened by its distance from the snapshot's 64-bit {@code xmin}. A
   * negative distance is that of an older transaction, which must have aborted.
   */
  private static String buildSupersededCondition() {
    String xmin = "pg_catalog.txid_snapshot_xmin(pg_catalog.txid_current_snapshot())";
    String distance = "((xmax::text::int8 - " + xmin + ") & 4294967295)";
    return String.format(
        "case when xmax = '0' or %1$s > 2147483647 then false else pg_catalog.txid_status(%2$s + %1$s) = 'committed' end",
        distance, xmin);
  }
}
