package io.tieout.connectors.hana;

import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.value.LogicalType;
import java.util.List;
import java.util.regex.Pattern;

/** Scripts for {@code hdbsql}, whose autocommit only its own option turns off. */
public final class HanaScript extends ScriptDialect {
  private static final Pattern UNSAFE_CHARS = Pattern.compile("\\p{Cntrl}|;(?=;)");
  private static final String ROW_ID = "\"$rowid$\"";

  public HanaScript() {
    super(new HanaDialect());
  }

  @Override
  public List<String> buildBegin(List<RepairScriptSpec> tables) {
    return List.of("set transaction read write");
  }

  /** The client splits at its separator, and a block holds single semicolons. */
  @Override
  public String getTerminator() {
    return ";;";
  }

  @Override
  public String wrapBlock(String lines) {
    return "do begin declare tieout_number bigint;\n" + lines + "end" + getTerminator() + "\n";
  }

  @Override
  public String expectOneRow(String statement) {
    return statement
        + "; if ::rowcount <> 1 then "
        + raiseError(toAbortMessage(ROW_COUNT_MISMATCH));
  }

  @Override
  protected String buildAssertion(String condition, String messageLiteral) {
    return "select count(*) into tieout_number from sys.dummy where "
        + condition
        + "; if :tieout_number = 0 then "
        + raiseError(messageLiteral);
  }

  private static String raiseError(String messageLiteral) {
    return "signal sql_error_code 10000 set message_text = " + messageLiteral + "; end if;";
  }

  /** Only a table in the column store numbers its rows. */
  @Override
  public String buildRowFilter(String table, String condition) {
    return ROW_ID + " = (select min(" + ROW_ID + ") from " + table + " where " + condition + ")";
  }

  @Override
  public String buildEquality(String sql, Column column, String literal) {
    return sql + " = " + literal;
  }

  @Override
  protected String formatFloat(String number, Column column) {
    return "cast("
        + super.formatFloat(number, column)
        + (column.kind == LogicalType.REAL ? " as real)" : " as double)");
  }

  @Override
  protected String formatText(String value, Column column) {
    return String.join(" || ", splitLiteral(value, UNSAFE_CHARS, "char"));
  }
}
