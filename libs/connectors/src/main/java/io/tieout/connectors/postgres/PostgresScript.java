package io.tieout.connectors.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.RepairDialect;
import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.value.LogicalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Scripts for {@code psql}. */
public final class PostgresScript extends ScriptDialect
    implements RepairDialect, RepairDialect.ValuesJoin {
  public PostgresScript() {
    super(PostgresDialect.SYNTAX);
  }

  /** An error aborts the transaction, and COMMIT then rolls back. */
  @Override
  public List<String> buildBegin(List<RepairScriptSpec> tables) {
    List<String> statements = new ArrayList<>(List.of("set client_encoding = 'UTF8'", "begin"));
    statements.addAll(buildSettings(tables));
    return statements;
  }

  @Override
  public Optional<RepairDialect> findRepairDialect() {
    return Optional.of(this);
  }

  /** At the default page cost, the planner would scan a mid-sized table once for each batch. */
  @Override
  public List<String> buildSetup(List<RepairScriptSpec> tables) {
    List<String> statements =
        new ArrayList<>(
            List.of(
                "set local random_page_cost = 1",
                "set local lock_timeout = '" + DatabaseSession.LOCK_TIMEOUT_SECONDS + "s'"));
    statements.addAll(buildSettings(tables));
    return statements;
  }

  @Override
  public List<String> buildCheckStatements(List<String> checks) {
    return List.of(wrapBlock(String.join("\n", checks) + "\n"));
  }

  @Override
  public ValuesJoin getValuesJoin() {
    return this;
  }

  @Override
  public String getKeyword(boolean isUpdate) {
    return isUpdate ? "from" : "using";
  }

  @Override
  public String buildTypedNull(String table, String columnSql, Column column, boolean isCompared) {
    return isCompared && isComparedAsText(column)
        ? "null::text"
        : "(select " + columnSql + " from " + table + " where false)";
  }

  /**
   * The lock allows reads, but blocks new references that a checked statement could cascade to; a
   * policy must not hide one either.
   */
  private static List<String> buildSettings(List<RepairScriptSpec> tables) {
    String lockedTables =
        tables.stream()
            .filter(
                table ->
                    requireNonNull(table.definition).referencingKeys.stream()
                        .anyMatch(key -> key.propagatesDelete || key.propagatesUpdate))
            .map(table -> table.table.sql)
            .collect(joining(", "));
    List<String> statements =
        new ArrayList<>(
            List.of(
                "set local time zone 'UTC'",
                "set local datestyle = 'ISO'",
                "set local intervalstyle = 'postgres'",
                "set constraints all deferred"));
    if (!lockedTables.isEmpty()) {
      statements.add("set local row_security = off");
      statements.add("set local lock_timeout = '5s'");
      statements.add("lock table " + lockedTables + " in exclusive mode");
    }
    return statements;
  }

  /** Only a quoted name could hold the tag: a literal has no dollar sign. */
  @Override
  public String wrapBlock(String lines) {
    String tag = "$tieout$";
    for (int suffix = 0; lines.contains(tag); suffix++) {
      tag = "$tieout" + suffix + "$";
    }
    return String.format(
        "do %1$s #variable_conflict use_column\ndeclare tieout_row int; begin\n%2$s"
            + "exception when no_data_found or too_many_rows then raise exception %3$s;\nend %1$s;\n",
        tag, lines, toAbortMessage(ROW_COUNT_MISMATCH));
  }

  @Override
  public String expectOneRow(String statement) {
    return statement + " returning 1 into strict tieout_row;";
  }

  @Override
  protected String buildAssertion(String condition, String messageLiteral) {
    String raise = "raise exception using message = " + messageLiteral;
    return "if not (" + condition + ") then " + raise + "; end if;";
  }

  @Override
  public List<String> fireDeferredTriggers() {
    return List.of("set constraints all immediate;");
  }

  /** Values outside the sequence's range cannot collide with it. */
  @Override
  public List<String> advanceSequence(String sequence, String table, String column) {
    return List.of(
        String.format(
            "perform setval(p.seqrelid, v.last) from pg_catalog.pg_sequence p, %1$s s,"
                + " lateral (select (case when p.seqincrement > 0 then max(t.%3$s) else min(t.%3$s) end)::bigint as last"
                + " from %2$s t where t.%3$s between p.seqmin and p.seqmax) v"
                + " where p.seqrelid = %4$s::regclass"
                + " and ((v.last::numeric - s.last_value) * p.seqincrement > 0 or (v.last = s.last_value and not s.is_called));",
            sequence, table, column, syntax.toLiteral(sequence)));
  }

  @Override
  public boolean canCompare(Column column) {
    return true;
  }

  /** A ctid is unique only within its partition. */
  @Override
  public String buildRowFilter(String table, String condition) {
    String rows = table + " where " + condition;
    return "(tableoid, ctid) = (select tableoid, ctid from " + rows + " limit 1)";
  }

  @Override
  public String buildEquality(String sql, Column column, String literal) {
    return sql + (isComparedAsText(column) ? "::text collate \"C\" = " : " = ") + literal;
  }

  /** Types such as json and point have no equality, but each is compared as its text. */
  private static boolean isComparedAsText(Column column) {
    return column.kind.isText()
        || column.kind == LogicalType.OTHER
        || column.typeName.equals("json");
  }

  @Override
  public String getValuesClause() {
    return "overriding system value values";
  }

  @Override
  protected String formatBinary(String hex, Column column) {
    return "decode('" + hex + "', 'hex')";
  }

  /** ISO 8601's year 0 is 1 BC. */
  @Override
  protected String formatTimestamp(String date, String time, Column column) {
    int yearEnd = date.indexOf('-', 1);
    long year = Long.parseLong(date.substring(0, yearEnd));
    return super.formatTimestamp(
        year > 0 ? date : String.format(Locale.ROOT, "%04d%s", 1 - year, date.substring(yearEnd)),
        year > 0 ? time : time + " BC",
        column);
  }

  @Override
  protected boolean acceptsNumericLiteral(Column column) {
    return super.acceptsNumericLiteral(column) && !column.typeName.equals("money");
  }
}
