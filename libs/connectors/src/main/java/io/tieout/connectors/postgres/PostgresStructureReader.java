package io.tieout.connectors.postgres;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.StructureReader;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.plan.Column;
import io.tieout.core.result.StructureDifference.Category;
import io.tieout.core.structure.KeyStructure;
import io.tieout.core.structure.TypeCapacity;
import io.tieout.core.structure.TypeCapacity.Repertoire;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table's structure from {@code pg_catalog}, which every account can read in full. */
final class PostgresStructureReader extends StructureReader {
  private static final Pattern BIT_STRING = Pattern.compile("bit(?: varying)?\\((\\d+)\\)");
  private static final Map<String, String> ACTIONS =
      Map.of("c", "cascade", "n", "set null", "d", "set default");

  private final String oid;

  PostgresStructureReader(DatabaseSession session, TableName table) {
    super(session, table);
    this.oid = PostgresDialect.toOid(table);
  }

  /**
   * A domain is replaced by its base type. A user-defined type is named without its schema, which
   * may differ between the sides.
   */
  @Override
  protected Map<String, DeclaredType> readTypes(List<Column> columns) throws SQLException {
    Map<String, Column> columnsByName =
        columns.stream().collect(toMap(column -> column.name, column -> column));
    Map<String, DeclaredType> types = new HashMap<>();
    session.queryRows(
        "with recursive declared (name, type, modifier) as (select attname, atttypid, atttypmod from pg_catalog.pg_attribute where attnum > 0 and not attisdropped and attrelid = "
            + oid
            + " union all select name, typbasetype, typtypmod from declared join pg_catalog.pg_type t on t.oid = type and typtype = 'd')"
            + " select name, replace(format_type(type, modifier), typnamespace::regnamespace || '.', ''),"
            + " array(select enumlabel::text from pg_catalog.pg_enum where enumtypid = type order by enumsortorder), current_setting('server_encoding')"
            + " from declared join pg_catalog.pg_type t on t.oid = type and typtype <> 'd'",
        row -> {
          Column column = columnsByName.get(row.getString(1));
          if (column != null) {
            types.put(
                column.name,
                createType(
                    column, row.getString(2), PostgresCatalog.readArray(row, 3), row.getString(4)));
          }
          return true;
        });
    return types;
  }

  private static DeclaredType createType(
      Column column, String text, List<String> labels, String encoding) {
    if (!labels.isEmpty()) {
      return new DeclaredType(
          labels.stream()
              .map(label -> "'" + label.replace("'", "''") + "'")
              .collect(joining(",", "enum(", ")")),
          TypeCapacity.ofEnum(labels));
    }
    Matcher bits = BIT_STRING.matcher(text);
    if (bits.matches()) {
      return new DeclaredType(text, TypeCapacity.ofInteger(Integer.parseInt(bits.group(1)), false));
    }
    TypeCapacity capacity = TypeCapacity.of(column);
    if (column.kind != LogicalType.TEXT || encoding.equals("SQL_ASCII")) {
      return new DeclaredType(text, capacity);
    }
    boolean unicode = encoding.equals("UTF8");
    return new DeclaredType(
        unicode ? text : text + " in " + encoding,
        TypeCapacity.ofLength(
            column.kind,
            capacity.maxLength,
            capacity.maxLength,
            unicode ? Repertoire.UNICODE : Repertoire.LEGACY));
  }

  @Override
  protected SequenceState readSequence(String sequence) throws SQLException {
    return session
        .queryRows(
            "select s.last_value::numeric + case when s.is_called then p.seqincrement else 0 end, p.seqmin, p.seqmax, p.seqincrement from "
                + sequence
                + " s, pg_catalog.pg_sequence p where p.seqrelid = "
                + dialect.toLiteral(sequence)
                + "::regclass",
            SequenceState::new)
        .get(0);
  }

  /** An invalid index, which a failed concurrent build leaves, is omitted. */
  @Override
  protected List<KeyStructure> readIndexes(List<KeyStructure> foreignKeys) throws SQLException {
    return session.queryRows(
        "select case when i.indisprimary then 'PRIMARY_KEY' when i.indisunique then 'UNIQUE_KEY' else 'INDEX' end,"
            + " array(select coalesce((select attname::text from pg_catalog.pg_attribute where attrelid = i.indrelid and attnum = i.indkey[k]), pg_get_indexdef(i.indexrelid, k + 1, true)) from generate_series(0, i.indnkeyatts - 1) k order by k),"
            + " i.indpred is not null, concat_ws(' ', 'using ' || nullif(m.amname, 'btree'),"
            + " (select 'descending in ' || string_agg((k + 1)::text, ', ' order by k) from generate_series(0, i.indnkeyatts - 1) k where i.indoption[k] & 1 = 1),"
            + " (select 'include (' || string_agg(pg_get_indexdef(i.indexrelid, k, true), ', ' order by k) || ')' from generate_series(i.indnkeyatts + 1, i.indnatts) k),"
            + " case when to_jsonb(i) ->> 'indnullsnotdistinct' = 'true' then 'nulls not distinct' end,"
            + " case when i.indisexclusion then 'exclusion' end, case when not i.indimmediate then 'deferrable' end, 'where ' || pg_get_expr(i.indpred, i.indrelid, true))"
            + " from pg_catalog.pg_index i join pg_catalog.pg_class c on c.oid = i.indexrelid join pg_catalog.pg_am m on m.oid = c.relam"
            + " where i.indisvalid and i.indrelid = "
            + oid
            + " order by i.indisprimary desc, c.relname",
        row ->
            KeyStructure.ofIndex(
                Category.valueOf(row.getString(1)),
                PostgresCatalog.readArray(row, 2),
                row.getBoolean(3),
                row.getString(4),
                false));
  }

  /** The copies of a key that PostgreSQL makes for a referenced table's partitions are omitted. */
  @Override
  protected List<KeyStructure> readForeignKeys() throws SQLException {
    String names =
        "array(select attname::text from unnest(k.%s) with ordinality u (number, ordinal) join pg_catalog.pg_attribute on attrelid = k.%s and attnum = number order by ordinal)";
    return session.queryRows(
        "select "
            + String.format(names, "conkey", "conrelid")
            + ", c.relname, "
            + String.format(names, "confkey", "confrelid")
            + ", k.confdeltype, k.confupdtype, k.convalidated, concat_ws(' ', case when k.confmatchtype = 'f' then 'match full' end, case when k.condeferrable then 'deferrable' end, case when k.condeferred then 'initially deferred' end)"
            + " from pg_catalog.pg_constraint k join pg_catalog.pg_class c on c.oid = k.confrelid where k.contype = 'f' and k.conrelid = "
            + oid
            + " and not exists (select from pg_catalog.pg_constraint p where p.oid = k.conparentid and p.conrelid = k.conrelid) order by k.conname",
        row -> {
          String actions =
              KeyStructure.formatActions(
                  ACTIONS.getOrDefault(row.getString(4), "no action"),
                  ACTIONS.getOrDefault(row.getString(5), "no action"));
          return KeyStructure.ofForeignKey(
              PostgresCatalog.readArray(row, 1),
              row.getString(2),
              PostgresCatalog.readArray(row, 3),
              (actions + (row.getBoolean(6) ? "" : " not valid")).strip(),
              row.getString(7));
        });
  }
}
