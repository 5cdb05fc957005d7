package io.tieout.reports.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.connectors.hana.HanaScript;
import io.tieout.connectors.oracle.OracleScript;
import io.tieout.connectors.sqlserver.SqlServerScript;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.BaseTable;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.value.LogicalType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No test runs these engines, so check any change against the vendor's manual. */
class PinnedScriptsTest {
  private static final RepairScriptSpec REPAIR =
      new RepairScriptSpec(
          "",
          "",
          new BaseTable("\"S\".\"T\"", List.of("\"ID\"", "\"it's\""), false),
          List.of(),
          new ColumnMapping(List.of(), 0, 0),
          null);
  private static final String SPECIAL_CHARACTERS = "it's é\\\nGO\n$(name) &name;";

  @Test
  void matchesGoldenScriptsOfUntestedEngines() throws IOException {
    List<String> lines = new ArrayList<>();
    for (ScriptDialect script :
        List.of(new SqlServerScript(), new OracleScript(), new HanaScript())) {
      lines.add("-- " + script.getClass().getSimpleName());
      lines.addAll(script.buildBegin(List.of(REPAIR)));
      lines.add(
          "delete "
              + script.getTopClause()
              + "from t where "
              + script.buildRowFilter("t", "a = 1"));
      Stream.of(
              buildEquality(script, LogicalType.TEXT, "varchar2", SPECIAL_CHARACTERS),
              buildEquality(script, LogicalType.TEXT, "nvarchar2", "a "),
              buildEquality(script, LogicalType.TEXT, "char", ""),
              buildEquality(script, LogicalType.TEXT, "clob", "a"),
              buildEquality(script, LogicalType.BINARY, "raw", "00ff"),
              buildEquality(script, LogicalType.BOOLEAN, "bit", "true"),
              buildEquality(script, LogicalType.DECIMAL, "decimal", "-1.5"),
              buildEquality(script, LogicalType.REAL, "real", "0.1"),
              buildEquality(script, LogicalType.DOUBLE, "double", "1" + "0".repeat(300)),
              buildEquality(script, LogicalType.DATE, "date", "2022-06-30"),
              buildEquality(script, LogicalType.TIMESTAMP, "timestamp", "2022-06-30T23:59:00"),
              buildEquality(script, LogicalType.INSTANT, "zoned", "2022-06-30T23:59:59.123456Z"))
          .forEach(lines::add);
      List<String> checks =
          new ArrayList<>(
              List.of(script.assertTrue("a = 1", "it's so"), script.expectOneRow("delete from t")));
      checks.addAll(script.setIdentityInsert(REPAIR.table, true));
      checks.addAll(script.setIdentityInsert(REPAIR.table, false));
      checks.addAll(script.advanceSequence("q", "t", "a"));
      script.wrapBlock(String.join("\n", checks) + "\n").lines().forEach(lines::add);
      lines.addAll(script.buildCommit(List.of(REPAIR), checks.size()));
    }

    Path written = Files.write(Path.of("target", "scripts.sql"), lines);
    assertThat(written)
        .usingCharset(UTF_8)
        .hasSameTextualContentAs(Path.of("src/test/resources/scripts.sql"), UTF_8);
  }

  @Test
  void neverTruncatesLongValues() {
    assertThat(
            new SqlServerScript()
                .toLiteral("a\n".repeat(2001), createColumn(LogicalType.TEXT, "nvarchar")))
        .startsWith("cast('' as nvarchar(max)) + 'a' + char(10)");
    assertThatThrownBy(
            () ->
                new OracleScript()
                    .toLiteral("00".repeat(2001), createColumn(LogicalType.BINARY, "blob")))
        .hasMessageContaining("`c` has over 2000 bytes");
  }

  private static String buildEquality(
      ScriptDialect script, LogicalType kind, String type, String value) {
    Column column = createColumn(kind, type);
    return script.buildEquality("c", column, script.toLiteral(value, column));
  }

  private static Column createColumn(LogicalType kind, String type) {
    return new Column("c", 0, kind, type, 0, null, Aggregate.NONE, Column.Origin.STORED);
  }
}
