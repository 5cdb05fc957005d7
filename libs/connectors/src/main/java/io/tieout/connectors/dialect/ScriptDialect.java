package io.tieout.connectors.dialect;

import io.tieout.core.plan.BaseTable;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The syntax of a single-row repair script for an engine's command-line client. */
public abstract class ScriptDialect {
  private static final Pattern DATE_AND_TIME =
      Pattern.compile("\\+?(-?\\d{4,}-\\d\\d-\\d\\d)(?:T([\\d:.]+)Z?)?");

  /** A longer float is formatted with an exponent. */
  private static final int PLAIN_FLOAT_LENGTH = 20;

  /** The digits up to the last that is not 0. */
  private static final Pattern FRACTION_OF_SECOND = Pattern.compile("\\.(\\d*[1-9])");

  protected static final String ROW_COUNT_MISMATCH =
      "a statement did not touch exactly one row. Compare again";

  protected final SqlSyntax syntax;

  protected ScriptDialect(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  /** Statements that start a transaction on {@code tables}, in UTF-8 and UTC. */
  public abstract List<String> buildBegin(List<RepairScriptSpec> tables);

  /**
   * Statements that let INSERT assign the identity column of {@code table}, or that revert this.
   */
  public List<String> setIdentityInsert(BaseTable table, boolean enabled) {
    return List.of();
  }

  /**
   * Statements that commit only if all checks ran and passed. {@code checkCount} counts those of
   * {@link #expectOneRow}, {@link #assertTrue} and {@link #advanceSequence}.
   */
  public List<String> buildCommit(List<RepairScriptSpec> tables, long checkCount) {
    return List.of("commit");
  }

  /** The terminator of the statements of {@link #buildBegin} and {@link #buildCommit}. */
  public String getTerminator() {
    return ";";
  }

  /** Wraps {@code lines} of checks in a block that the client can run. */
  public String wrapBlock(String lines) {
    return lines;
  }

  /** A check: an INSERT, UPDATE or DELETE that aborts the script unless it touches one row. */
  public abstract String expectOneRow(String statement);

  /** A check that aborts the script, with {@code reason}, unless the condition is true. */
  public final String assertTrue(String condition, String reason) {
    return buildAssertion(condition, toAbortMessage(reason));
  }

  protected abstract String buildAssertion(String condition, String messageLiteral);

  /** Checks that the comparison's account could read the same metadata as the script's account. */
  public List<String> assertDefinition(RepairScriptSpec repair) {
    return List.of();
  }

  /** Statements that fire the triggers that are deferred until commit. */
  public List<String> fireDeferredTriggers() {
    return List.of();
  }

  /** Checks that move a sequence past every value of the column, and never backwards. */
  public List<String> advanceSequence(String sequence, String table, String column) {
    return List.of();
  }

  protected final String toAbortMessage(String reason) {
    return formatText(
        "Repair aborted: " + reason, Column.ofDeclared("message", LogicalType.TEXT, 0));
  }

  /** Empty if a history-writer cannot apply a repair on this engine. */
  public Optional<RepairDialect> findRepairDialect() {
    return Optional.empty();
  }

  public final String quote(String name) {
    return syntax.quote(name);
  }

  /** The clause after INSERT or UPDATE that makes a constraint conflict an error. */
  public String getConflictClause() {
    return "";
  }

  /**
   * Whether {@link #buildEquality} is reliable enough for a check that finding the row does not
   * need.
   */
  public boolean canCompare(Column column) {
    return column.kind != LogicalType.OTHER
        && column.kind != LogicalType.JSON
        && !column.typeName.endsWith("lob");
  }

  /** False if the engine would round or trim this value, in its output form, without an error. */
  public boolean canStore(String value, Column column) {
    if (column.kind.isFloat()) {
      return Value.parsePlainNumber(value)
          .map(number -> isExactFloat(number, column.kind))
          .orElse(true);
    }
    if (column.kind == LogicalType.TEXT) {
      boolean overflows = column.size > 0 && value.codePointCount(0, value.length()) > column.size;
      return !value.endsWith(" ") || !(overflows || column.typeName.matches("(bp|n)?char"));
    }
    Integer scale = column.scale;
    if (scale != null && column.kind.hasSeconds()) {
      Matcher fraction = FRACTION_OF_SECOND.matcher(value);
      return !fraction.find() || fraction.group(1).length() <= scale;
    }
    return scale == null
        || !column.kind.isNumber()
        || Value.parsePlainNumber(value)
            .map(number -> number.signum() == 0 || number.stripTrailingZeros().scale() <= scale)
            .orElse(true);
  }

  /** Whether {@code number} round-trips through the floating-point type {@code kind}. */
  protected static boolean isExactFloat(BigDecimal number, LogicalType kind) {
    boolean single = kind == LogicalType.REAL;
    String text = number.toString();
    BigDecimal stored =
        new Value.FloatValue(single ? Float.parseFloat(text) : Double.parseDouble(text), single)
            .toDecimal();
    return stored != null && stored.compareTo(number) == 0;
  }

  /**
   * The clause after UPDATE or DELETE that limits it to one row, if {@link #buildRowFilter} cannot.
   */
  public String getTopClause() {
    return "";
  }

  /** Whether a literal of a value read from {@code column} always equals the stored value. */
  public boolean canFindBy(Column column) {
    return true;
  }

  /** Builds a WHERE condition that matches only one of the rows that satisfy {@code condition}. */
  public abstract String buildRowFilter(String table, String condition);

  /** Builds an exact, collation-independent equality of {@code sql} and {@code literal}. */
  public abstract String buildEquality(String sql, Column column, String literal);

  /** The keywords between an INSERT's column list and its row. */
  public String getValuesClause() {
    return "values";
  }

  protected String formatBinary(String hex, Column column) {
    return "x'" + hex + "'";
  }

  /** {@code date} is in ISO 8601; {@code time} is empty or starts with a space. */
  protected String formatTimestamp(String date, String time, Column column) {
    return syntax.toLiteral(date + time);
  }

  /** {@code number} may have an exponent, or be NaN or an infinity. */
  protected String formatFloat(String number, Column column) {
    return syntax.toLiteral(number);
  }

  protected String formatText(String value, Column column) {
    return syntax.toLiteral(value);
  }

  /**
   * Splits {@code value} into literals to concatenate, with a call of {@code charFunction} for each
   * match of {@code unsafe}. Clients interpret their commands and variables even inside a literal.
   */
  protected final List<String> splitLiteral(String value, Pattern unsafe, String charFunction) {
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (Matcher match = unsafe.matcher(value); match.find(); from = match.end()) {
      if (match.start() > from) {
        parts.add(syntax.toLiteral(value.substring(from, match.start())));
      }
      parts.add(charFunction + "(" + (int) value.charAt(match.start()) + ")");
    }
    if (from < value.length() || parts.isEmpty()) {
      parts.add(syntax.toLiteral(value.substring(from)));
    }
    return parts;
  }

  /** Whether the column is compared with a number that is written without quotes. */
  protected boolean acceptsNumericLiteral(Column column) {
    return column.kind == LogicalType.INTEGER || column.kind == LogicalType.DECIMAL;
  }

  /** A value in its output form, as a literal for this column. */
  public final String toLiteral(@Nullable String value, Column column) {
    if (value == null) {
      return "null";
    }
    if (column.kind == LogicalType.BINARY && value.matches("\\p{XDigit}*+")) {
      return formatBinary(value, column);
    }
    if (acceptsNumericLiteral(column) && Value.parsePlainNumber(value).isPresent()) {
      return value;
    }
    if (column.kind == LogicalType.BOOLEAN && (value.equals("true") || value.equals("false"))) {
      return syntax.toBooleanLiteral(value.equals("true"));
    }
    if (column.kind.isFloat()) {
      return formatFloat(
          Value.parsePlainNumber(value)
              .filter(number -> value.length() > PLAIN_FLOAT_LENGTH)
              .map(number -> number.stripTrailingZeros().toString())
              .orElse(value),
          column);
    }
    Matcher timestamp = DATE_AND_TIME.matcher(value);
    if (column.kind.isDateTime() && timestamp.matches()) {
      return formatTimestamp(
          timestamp.group(1), timestamp.group(2) == null ? "" : " " + timestamp.group(2), column);
    }
    return formatText(value, column);
  }
}
