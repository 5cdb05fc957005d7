package io.tieout.connectors.sqlserver;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.core.plan.BaseTable;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.RepairScriptSpec;
import java.util.List;
import java.util.regex.Pattern;

/** Scripts for {@code sqlcmd}, as one batch. */
public final class SqlServerScript extends ScriptDialect {
  private static final SqlServerDialect SYNTAX = new SqlServerDialect();
  private static final Pattern UNSAFE_CHARS = Pattern.compile("\\p{Cntrl}|\\$(?=\\()");

  public SqlServerScript() {
    super(SYNTAX);
  }

  @Override
  public List<String> buildBegin(List<RepairScriptSpec> tables) {
    return List.of(
        "set quoted_identifier on",
        "set xact_abort on",
        "set dateformat ymd",
        "declare @tieout_size bigint, @tieout_first sql_variant, @tieout_message nvarchar(2048)",
        "begin transaction");
  }

  @Override
  public List<String> setIdentityInsert(BaseTable table, boolean enabled) {
    return List.of(buildIdentityInsert(table, enabled ? "on" : "off") + ";");
  }

  /** Under XACT_ABORT, THROW rolls back and ends the batch. */
  @Override
  public String expectOneRow(String statement) {
    String message = toAbortMessage(ROW_COUNT_MISMATCH);
    return statement + "; if @@rowcount <> 1 throw 50000, " + message + ", 1;";
  }

  /** THROW takes no expression, and a message may be one. */
  @Override
  protected String buildAssertion(String condition, String messageLiteral) {
    return String.format(
        "if not (%s) begin set @tieout_message = %s; throw 50000, @tieout_message, 1; end;",
        condition, messageLiteral);
  }

  /** IDENTITY_INSERT advances an identity; a sequence is advanced by reserving a range. */
  @Override
  public List<String> advanceSequence(String sequence, String table, String column) {
    return List.of(
        String.format(
            "set @tieout_size = (select ceiling((iif(cast(increment as bigint) > 0, v.high, v.low) - cast(current_value as decimal(38, 0))) / cast(increment as bigint)) + 1"
                + " from sys.sequences, (select max(%2$s) high, min(%2$s) low from %3$s) v where object_id = object_id(%1$s));"
                + " if @tieout_size > 0 exec sp_sequence_get_range %1$s, @tieout_size, @tieout_first output;",
            SYNTAX.toLiteral(sequence), column, table));
  }

  @Override
  public String getTopClause() {
    return "top (1) ";
  }

  @Override
  public String buildRowFilter(String table, String condition) {
    return condition;
  }

  @Override
  public String buildEquality(String sql, Column column, String literal) {
    return SYNTAX.toExact(sql, column) + " = " + SYNTAX.toExact(literal, column);
  }

  @Override
  protected String formatBinary(String hex, Column column) {
    return "0x" + hex;
  }

  @Override
  protected String formatText(String value, Column column) {
    return SqlServerDialect.concatenate(splitLiteral(value, UNSAFE_CHARS, "char"), value.length());
  }

  /** Setting IDENTITY_INSERT fails unless the table has an identity that the inserts name. */
  private static String buildIdentityInsert(BaseTable table, String setting) {
    return String.format(
        "if exists (select 1 from sys.identity_columns where object_id = object_id(%s) and quotename(name, '\"') in %s) set identity_insert %s %s",
        SYNTAX.toLiteral(table.sql),
        table.columns.stream().map(SYNTAX::toLiteral).collect(joining(", ", "(", ")")),
        table.sql,
        setting);
  }
}
