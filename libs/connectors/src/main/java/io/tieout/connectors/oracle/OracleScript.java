package io.tieout.connectors.oracle;

import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.value.LogicalType;
import java.util.List;
import java.util.regex.Pattern;

/** Scripts for SQLcl or SQL*Plus. They hold only ASCII, but for names. */
public final class OracleScript extends ScriptDialect {
  private static final Pattern UNSAFE_CHARS = Pattern.compile("[\\p{Cntrl}&]");
  private static final int MAX_RAW_BYTES = 2000;

  public OracleScript() {
    super(new OracleDialect());
  }

  @Override
  public List<String> buildBegin(List<RepairScriptSpec> tables) {
    return List.of(
        "whenever sqlerror exit failure rollback", "set define off", OracleSession.SETTINGS);
  }

  @Override
  public String wrapBlock(String lines) {
    return "declare tieout_number number; tieout_last number; tieout_next number; begin\n"
        + lines
        + "end;\n/\n";
  }

  @Override
  public String expectOneRow(String statement) {
    return statement
        + "; if sql%rowcount <> 1 then "
        + raiseError(toAbortMessage(ROW_COUNT_MISMATCH));
  }

  @Override
  protected String buildAssertion(String condition, String messageLiteral) {
    return "select count(*) into tieout_number from dual where "
        + condition
        + "; if tieout_number = 0 then "
        + raiseError(messageLiteral);
  }

  private static String raiseError(String messageLiteral) {
    return "raise_application_error(-20000, " + messageLiteral + "); end if;";
  }

  /** ALTER SEQUENCE would commit, so this calls NEXTVAL while the value increases. */
  @Override
  public List<String> advanceSequence(String sequence, String table, String column) {
    return List.of(
        String.format(
            "select max(%2$s) into tieout_number from %3$s; tieout_last := %1$s.nextval;"
                + " while tieout_last < tieout_number loop tieout_next := %1$s.nextval;"
                + " exit when tieout_next <= tieout_last; tieout_last := tieout_next; end loop;",
            sequence, column, table));
  }

  /** Empty text and empty bytes become NULL. */
  @Override
  public boolean canStore(String value, Column column) {
    return (!value.isEmpty() || column.typeName.matches("n?char")) && super.canStore(value, column);
  }

  @Override
  public String buildRowFilter(String table, String condition) {
    return condition + " and rownum <= 1";
  }

  /** A column may have a collation of its own, which the session's does not replace. */
  @Override
  public String buildEquality(String sql, Column column, String literal) {
    if (column.typeName.endsWith("lob")) {
      return "dbms_lob.compare(" + sql + ", to_" + column.typeName + "(" + literal + ")) = 0";
    }
    if (!column.typeName.endsWith("varchar2")) {
      return sql + " = " + literal;
    }
    String converted = (column.typeName.startsWith("n") ? "to_nchar(" : "to_char(") + literal + ")";
    return OracleDialect.buildHash(sql) + " = " + OracleDialect.buildHash(converted);
  }

  @Override
  protected String formatBinary(String hex, Column column) {
    if (hex.length() > 2 * MAX_RAW_BYTES) {
      throw new UserErrorException(
          String.format(
              "Cannot write SQL statements: a value of `%s` has over %s bytes, Oracle's limit for a literal.",
              column.name, MAX_RAW_BYTES));
    }
    return "hextoraw('" + hex + "')";
  }

  @Override
  protected String formatTimestamp(String date, String time, Column column) {
    return "timestamp '"
        + date
        + (time.isEmpty() ? " 00:00:00" : time)
        + (column.kind == LogicalType.INSTANT ? " +00:00'" : "'");
  }

  @Override
  protected String formatFloat(String number, Column column) {
    return (column.kind == LogicalType.REAL ? "to_binary_float(" : "to_binary_double(")
        + super.formatFloat(number.replace("Infinity", "INF"), column)
        + ")";
  }

  @Override
  protected String formatText(String value, Column column) {
    if (column.typeName.matches("n?char")) {
      // Padding is ignored only between two CHARs. An empty CHAR would be NULL.
      String unpadded = value.isEmpty() ? " " : value;
      return "cast(" + concatenate(unpadded) + " as nchar(" + unpadded.length() + "))";
    }
    // Text other than a LOB is limited to 4,000 bytes.
    return (column.typeName.endsWith("clob") && !value.isEmpty() ? "to_clob('') || " : "")
        + concatenate(value);
  }

  private String concatenate(String value) {
    return String.join(" || ", splitLiteral(value, UNSAFE_CHARS, "chr"));
  }
}
