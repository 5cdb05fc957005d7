package io.tieout.connectors.mariadb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetDdl;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The types and DDL of MariaDB and MySQL. */
final class MariaDbDdl extends TargetDdl {
  private static final int MAX_DIGITS = 65;

  private static final int MAX_SCALE = 38;

  /** MySQL's maximum scale, and the scale for an unconstrained decimal. */
  private static final int DEFAULT_SCALE = 30;

  /** An InnoDB index holds 3,072 bytes, and a character takes up to four. */
  private static final int INDEXABLE_CHARACTERS = 700;

  private static final String PRIMARY_KEY = "primary key";

  /** The primary key of a table that has no natural one. */
  private static final String ROW_ID_DEFINITION =
      "tieout_row_id bigint not null auto_increment invisible " + PRIMARY_KEY;

  MariaDbDdl(TargetSession db) {
    super(db);
  }

  @Override
  public String toSqlType(Column column, boolean sameEngine, boolean inline) throws SQLException {
    boolean bounded = inline && !column.isLongerThan(INDEXABLE_CHARACTERS);
    switch (column.kind) {
      case INTEGER:
        return toIntegerType(column);
      case DECIMAL:
        return fitsDecimal(column)
            ? "decimal(" + column.size + ", " + column.scale + ")"
            : "decimal(" + MAX_DIGITS + ", " + DEFAULT_SCALE + ")";
      case REAL:
        return "float";
      case BINARY:
        return bounded ? "varbinary(" + column.size + ")" : "longblob";
      case TIMESTAMP:
      case INSTANT:
        // A TIMESTAMP ends in 2038.
        return "datetime(6)";
      case TIME:
        return "time(6)";
      case UUID:
        return "char(36)";
      case TEXT:
        return bounded ? "varchar(" + column.size + ")" : "longtext";
      case OTHER:
        return "longtext";
      default:
        return column.kind.name().toLowerCase(Locale.ROOT);
    }
  }

  /** ALTER would round values of a larger scale than the new type's, with only a note. */
  @Override
  public boolean canWiden(Column column, Column wider) throws SQLException {
    int scale = requireNonNullElse(column.scale, 0);
    return wider.kind != LogicalType.DECIMAL
        || fitsDecimal(wider)
        || (column.size < MAX_DIGITS
            && scale <= DEFAULT_SCALE
            && column.size - scale <= MAX_DIGITS - DEFAULT_SCALE);
  }

  private boolean fitsDecimal(Column number) throws SQLException {
    return number.hasDigits()
        && number.size <= MAX_DIGITS
        && requireNonNull(number.scale) <= (isMySql() ? DEFAULT_SCALE : MAX_SCALE);
  }

  @Override
  public String buildIdentityType(@Nullable TableName sequence, List<String> ddl)
      throws SQLException {
    if (sequence == null) {
      return "bigint not null auto_increment primary key";
    }
    ddl.add(createSequence(sequence));
    return "bigint not null default (" + buildNextValue(sequence) + ")";
  }

  @Override
  public String createSequence(TableName sequence) throws SQLException {
    if (isMySql()) {
      throw new UserErrorException(
          "Cannot create the `generated_key`: MySQL has no sequences. It can number the rows of a new table only, without `sequence`, and not together with the `version_id` of `scd2`.");
    }
    return super.createSequence(sequence);
  }

  @Override
  public List<String> buildRewrite(TableName table, String intColumn) {
    return List.of("alter table " + db.quoteTable(table) + " force");
  }

  @Override
  public String buildNextValue(TableName sequence) {
    return "nextval(" + db.quoteTable(sequence) + ")";
  }

  @Override
  public List<String> createTable(TableName table, List<String> definitions, boolean template)
      throws SQLException {
    boolean hasPrimaryKey =
        definitions.stream()
            .anyMatch(item -> item.startsWith(PRIMARY_KEY) || item.endsWith(PRIMARY_KEY));
    String rowId = !hasPrimaryKey && requiresPrimaryKey() ? ", " + ROW_ID_DEFINITION : "";
    String columns = " (" + String.join(", ", definitions) + rowId + ")";
    String comment = template ? " comment " + db.toLiteral(TEMPLATE_MARK) : "";
    return List.of(buildCreatePrefix(table) + columns + buildTableOptions() + comment);
  }

  /** A later ALTER would come too late for a server that requires or generates primary keys. */
  @Override
  public List<String> createKeyedTable(
      TableName table, List<String> definitions, List<Column> primaryKey, boolean template)
      throws SQLException {
    if (!canIndex(primaryKey)) {
      return super.createKeyedTable(table, definitions, primaryKey, template);
    }
    List<String> keyed = new ArrayList<>(definitions);
    keyed.add(PRIMARY_KEY + " (" + db.quoteNames(primaryKey) + ")");
    return createTable(table, keyed, template);
  }

  private boolean requiresPrimaryKey() throws SQLException {
    String query =
        "show variables where variable_name in ('sql_require_primary_key', 'innodb_force_primary_key')";
    return db.session.queryRows(query, row -> row.getString(2)).contains("ON");
  }

  @Override
  public String createStaging(TableName table, String query) throws SQLException {
    return String.format(
        "create table %s (%s)%s as %s",
        db.quoteTable(table), ROW_ID_DEFINITION, buildTableOptions(), query);
  }

  @Override
  public boolean isTemplate(TableName table) throws SQLException {
    String from =
        "select count(*) from information_schema.tables where "
            + db.getDialect().matchTable(table, "table_schema", "table_name");
    if (db.queryLong(from + MariaDbCatalog.AND_TRANSACTIONAL) == 0) {
      throw new UserErrorException(
          String.format(
              "Cannot load `%s`: its changes could not be rolled back. It must be a table with a transactional engine: alter table %s engine = InnoDB;",
              table.name, db.quoteTable(table)));
    }
    return db.queryLong(from + " and " + matchTemplateMark("table_comment")) > 0;
  }

  @Override
  public String alterType(TableName table, String column, String type) {
    return "alter table " + db.quoteTable(table) + " modify " + db.quote(column) + " " + type;
  }

  /** Text that may exceed the index limit gets a prefix index, which cannot be unique. */
  @Override
  public String buildIndex(TableName table, List<Column> columns, boolean unique) {
    StringJoiner parts = new StringJoiner(", ");
    for (Column column : columns.subList(0, Math.min(MAX_INDEX_COLUMNS, columns.size()))) {
      String prefix = needsPrefix(column, columns) ? "(" + getPrefixLength(columns) + ")" : "";
      parts.add(db.quote(column.name) + prefix);
    }
    return createIndex(table, parts.toString(), unique && canIndex(columns));
  }

  @Override
  public String buildPrimaryKey(TableName table, List<Column> columns) {
    return canIndex(columns)
        ? super.buildPrimaryKey(table, columns)
        : buildIndex(table, columns, true);
  }

  /** There are no partial indexes, but NULLs may repeat in a unique one. */
  @Override
  public String buildCurrentIndex(TableName table, String keyHash, String isCurrent) {
    return String.format(
        "alter table %s add column tieout_current boolean as (nullif(%s, false)) stored invisible, add unique index %s (%s, tieout_current)",
        db.quoteTable(table),
        db.quote(isCurrent),
        buildIndexName(table, isCurrent),
        db.quote(keyHash));
  }

  @Override
  public boolean hasFullCurrentIndex() {
    return true;
  }

  /** Selects a binary NO PAD collation, whose name differs on MySQL. */
  private String buildTableOptions() throws SQLException {
    return " engine = InnoDB default character set utf8mb4 collate "
        + (isMySql() ? "utf8mb4_0900_bin" : "utf8mb4_nopad_bin");
  }

  private boolean isMySql() throws SQLException {
    return !db.session.describeServer().startsWith("MariaDB");
  }

  private static boolean canIndex(List<Column> columns) {
    return columns.size() <= MAX_INDEX_COLUMNS
        && columns.stream().noneMatch(column -> needsPrefix(column, columns));
  }

  private static boolean needsPrefix(Column column, List<Column> columns) {
    return column.kind == LogicalType.OTHER
        || column.kind == LogicalType.JSON
        || column.isLongerThan(getPrefixLength(columns));
  }

  private static int getPrefixLength(List<Column> columns) {
    return INDEXABLE_CHARACTERS / Math.min(MAX_INDEX_COLUMNS, columns.size());
  }
}
