package io.tieout.connectors.mariadb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.dialect.RepairDialect;
import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.value.LogicalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Scripts for the {@code mariadb} client. */
public final class MariaDbScript extends ScriptDialect implements RepairDialect {
  private static final String COUNT_CHECK = "set @tieout_passed = @tieout_passed + ";

  public MariaDbScript() {
    super(new MariaDbDialect());
  }

  /**
   * An error rolls back only its statement, and the client may continue. So passed checks are
   * counted, and the count decides the commit. At this isolation level their reads take locks.
   */
  @Override
  public List<String> buildBegin(List<RepairScriptSpec> tables) {
    return List.of(
        "set names utf8mb4",
        "set time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'",
        // Without autocommit, the statements that follow a deadlock are not committed either.
        "set @tieout_passed = 0, @tieout_error = null, @tieout_autocommit = @@autocommit, autocommit = 0",
        "set transaction isolation level repeatable read",
        "start transaction");
  }

  @Override
  public List<String> buildCommit(List<RepairScriptSpec> tables, long checkCount) {
    List<String> statements =
        new ArrayList<>(
            buildSignalUnless(
                "@tieout_passed = " + checkCount + " and @tieout_error is null", "commit"));
    statements.addAll(List.of("rollback", "set autocommit = @tieout_autocommit"));
    return statements;
  }

  @Override
  public Optional<RepairDialect> findRepairDialect() {
    return Optional.of(this);
  }

  @Override
  public List<String> buildSetup(List<RepairScriptSpec> tables) {
    return List.of("set @tieout_passed = 0, @tieout_error = null");
  }

  /** A check can consist of several statements, each on its own line. */
  @Override
  public List<String> buildCheckStatements(List<String> checks) {
    List<String> statements = new ArrayList<>();
    checks.forEach(check -> statements.addAll(List.of(check.split(";(\n|$)", 0))));
    statements.addAll(buildSignalUnless("@tieout_error is null", "do 0"));
    return statements;
  }

  /**
   * Runs {@code statement} if {@code condition} is true, and otherwise raises the failed check's
   * error. MySQL limits a message to 128 characters.
   */
  private List<String> buildSignalUnless(String condition, String statement) {
    return List.of(
        String.format(
            "set @tieout_sql = if(%s, '%s', concat('signal sqlstate ''45000'' set message_text = ', quote(left(coalesce(@tieout_error, %s), 128))))",
            condition, statement, toAbortMessage(ROW_COUNT_MISMATCH)),
        "prepare tieout_end from @tieout_sql",
        "execute tieout_end");
  }

  @Override
  public String expectOneRow(String statement) {
    return statement + ";\n" + COUNT_CHECK + "(row_count() = 1);";
  }

  @Override
  protected String buildAssertion(String condition, String messageLiteral) {
    return String.format(
        "%s1, @tieout_error = if(%s, @tieout_error, %s);", COUNT_CHECK, condition, messageLiteral);
  }

  /** The catalog hides the foreign keys of tables that an account has no grant on. */
  @Override
  public List<String> assertDefinition(RepairScriptSpec repair) {
    QualifiedName table = requireNonNull(QualifiedName.parse(repair.table.sql));
    String knownKeys =
        Stream.concat(
                Stream.of(""),
                requireNonNull(repair.definition).referencingKeys.stream().map(key -> key.name))
            .map(syntax::toLiteral)
            .collect(joining(", "));
    return List.of(
        assertTrue(
            String.format(
                "not exists (select 1 from information_schema.referential_constraints where unique_constraint_schema = %s and referenced_table_name = %s"
                    + " and constraint_name not in (%s) and concat(delete_rule, update_rule) regexp 'CASCADE|SET')",
                syntax.toLiteral(requireNonNull(table.getQualifier()).text),
                syntax.toLiteral(table.getLastPart().text),
                knownKeys),
            "the comparison did not see a cascading foreign key. Compare again with this account"));
  }

  /** SETVAL takes only a constant, and ignores one that would move the sequence backwards. */
  @Override
  public List<String> advanceSequence(String sequence, String table, String column) {
    String call = syntax.toLiteral("setval(" + sequence + ", ");
    return List.of(
        String.format(
            "set @tieout_sql = (select concat('do ', %1$s, coalesce(floor(max(%2$s)), 0), '), ', %1$s, coalesce(floor(min(%2$s)), 0), ')') from %3$s);\n"
                + "execute immediate @tieout_sql;\n%4$s(row_count() = 0);",
            call, column, table, COUNT_CHECK));
  }

  @Override
  public String buildRowFilter(String table, String condition) {
    return condition + " limit 1";
  }

  @Override
  public String buildEquality(String sql, Column column, String literal) {
    if (column.kind.isText() || column.kind == LogicalType.JSON) {
      return "cast(convert(" + sql + " using utf8mb4) as binary) = cast(" + literal + " as binary)";
    }
    return sql + " = " + literal;
  }

  /** Without the cast, a FLOAT is compared as a double and does not equal its shortest literal. */
  @Override
  protected String formatFloat(String number, Column column) {
    String literal = super.formatFloat(number, column);
    return column.kind == LogicalType.REAL ? "cast(" + literal + " as float)" : literal;
  }
}
