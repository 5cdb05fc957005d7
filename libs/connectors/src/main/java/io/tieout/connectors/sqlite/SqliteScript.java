package io.tieout.connectors.sqlite;

import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.connectors.dialect.SqlSyntax;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Scripts for {@code sqlite3}. */
public final class SqliteScript extends ScriptDialect {
  private static final Pattern UNSAFE_CHARS = Pattern.compile("\\p{Cntrl}");

  /** Each operand of a concatenation adds one to the expression depth, whose limit is 1,000. */
  private static final int MAX_CHAIN_LENGTH = 100;

  /** Uses standard syntax, so that numeric text stays text, unlike in a job's variables. */
  public SqliteScript() {
    super(new SqlSyntax());
  }

  /**
   * An error rolls back only its statement, and the client may continue. So passed checks are
   * counted, and the count decides the commit. The counter has two rows because a statement that
   * does not compile leaves {@code changes()} at the counter's value. If a trigger rolls back, the
   * rows are deleted, and temporary triggers stop later statements from autocommitting.
   */
  @Override
  public List<String> buildBegin(List<RepairScriptSpec> tables) {
    List<String> statements = new ArrayList<>();
    statements.add(
        "create temp table tieout_checks (passed int constraint \"Repair aborted\" check (passed >= 0), error text)");
    listGuards(tables)
        .forEach(
            (name, event) ->
                statements.add(
                    String.format(
                        "create temp trigger %s before %s when not exists (select 1 from tieout_checks) begin select raise(abort, 'Repair aborted'); end",
                        name, event)));
    statements.add("begin");
    statements.add("insert into tieout_checks values (0, null), (0, null)");
    return statements;
  }

  @Override
  public List<String> buildCommit(List<RepairScriptSpec> tables, long checkCount) {
    String failed = " where passed <> " + checkCount + " or error is not null";
    List<String> statements = new ArrayList<>();
    String message = toAbortMessage(ROW_COUNT_MISMATCH);
    statements.add("select distinct coalesce(error, " + message + ") from tieout_checks" + failed);
    statements.add("update or rollback tieout_checks set passed = -1" + failed);
    statements.add("commit");
    listGuards(tables).keySet().forEach(name -> statements.add("drop trigger " + name));
    statements.add("drop table tieout_checks");
    return statements;
  }

  /** Maps the name of each guard trigger to its event and table. */
  private static Map<String, String> listGuards(List<RepairScriptSpec> tables) {
    Map<String, String> guards = new LinkedHashMap<>();
    for (int index = 0; index < tables.size(); index++) {
      RepairScriptSpec repair = tables.get(index);
      if (!requireNonNull(repair.definition).properties.triggers.isEmpty()) {
        for (String event : List.of("insert", "update", "delete")) {
          guards.put(
              "tieout_" + event + (index == 0 ? "" : "_" + index),
              event + " on " + repair.table.sql);
        }
      }
    }
    return guards;
  }

  @Override
  public String expectOneRow(String statement) {
    return statement + ";\nupdate tieout_checks set passed = passed + (changes() = 1);";
  }

  @Override
  protected String buildAssertion(String condition, String messageLiteral) {
    return String.format(
        "update tieout_checks set passed = passed + 1, error = case when %s then error else %s end;",
        condition, messageLiteral);
  }

  /** A table's own ON CONFLICT REPLACE would delete the other row. */
  @Override
  public String getConflictClause() {
    return "or abort ";
  }

  /** Any other column may hold values of several storage classes that are read alike. */
  @Override
  public boolean canCompare(Column column) {
    return column.kind == LogicalType.INTEGER || column.kind == LogicalType.TEXT;
  }

  /** Declared lengths and scales are not enforced, but a number is a 64-bit integer or a double. */
  @Override
  public boolean canStore(String value, Column column) {
    return !column.kind.isNumber()
        || Value.parsePlainNumber(value)
            .map(number -> isExactLong(number) || isExactFloat(number, LogicalType.DOUBLE))
            .orElse(true);
  }

  private static boolean isExactLong(BigDecimal number) {
    return number.compareTo(BigDecimal.valueOf(number.longValue())) == 0;
  }

  /** Times, booleans, UUIDs and JSON are stored in whichever format the application wrote. */
  @Override
  public boolean canFindBy(Column column) {
    return column.kind.isNumber()
        || column.kind == LogicalType.TEXT
        || column.kind == LogicalType.BINARY;
  }

  @Override
  public String buildRowFilter(String table, String condition) {
    return "_rowid_ = (select _rowid_ from " + table + " where " + condition + " limit 1)";
  }

  /** A column with no declared type may hold a number that was read as text. */
  @Override
  public String buildEquality(String sql, Column column, String literal) {
    return (column.kind == LogicalType.TEXT ? "cast(" + sql + " as text) collate binary" : sql)
        + " = "
        + literal;
  }

  /** An infinity is written as a literal that overflows a double. */
  @Override
  protected String formatFloat(String number, Column column) {
    return number.matches("-?([\\d.]+(E[-+]\\d+)?|Infinity)")
        ? number.replace("Infinity", "9E999")
        : super.formatFloat(number, column);
  }

  @Override
  protected String formatText(String value, Column column) {
    return concatenate(splitLiteral(value, UNSAFE_CHARS, "char"));
  }

  private static String concatenate(List<String> parts) {
    if (parts.size() <= MAX_CHAIN_LENGTH) {
      return String.join(" || ", parts);
    }
    int half = parts.size() / 2;
    String left = concatenate(parts.subList(0, half));
    return "(" + left + ") || (" + concatenate(parts.subList(half, parts.size())) + ")";
  }
}
