package io.tieout.integration.command;

import static io.tieout.integration.command.SuiteFixture.createDatabase;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceTest {
  @TempDir Path directory;

  private Invocation compare(String sourceUrl, String sourceFields, String compareFields)
      throws IOException {
    TestDatabase target = createDatabase("postgresql");
    target.execute(
        "create table t (id int primary key, name text, seen date)",
        "insert into t values (1, 'ANN', '2022-06-30')");
    return JobInvocation.run(
        directory,
        sourceUrl,
        target.getUrl(),
        "compare: {source: {connection: a, "
            + sourceFields
            + "}, target: {connection: b, table: t}, "
            + compareFields
            + "}");
  }

  private static String createSource(String engine) {
    TestDatabase source = createDatabase(engine);
    source.execute(
        "create table t (id int primary key, name varchar(9), seen "
            + (engine.equals("mariadb") ? "datetime" : "timestamp")
            + ")",
        "insert into t values (1, 'ann', '2022-06-30 23:59:00')");
    return source.getUrl();
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void replacesOneColumnAndKeepsPrimaryKey(String engine) throws IOException {
    String source = createSource(engine);
    String replace = "table: t, replace: {NAME: upper(name)}";

    assertThat(compare(source, replace, "").getLines().get(0).toString())
        .contains("\"key\":{\"id\":\"1\"}", "\"changed\":[\"seen\"]");
    compare(source, replace, "rules: {seen: {precision: days}}").assertExitStatus(0);
    compare(
            source,
            "table: t, columns: [id, name], replace: {name: upper(name)}",
            "exclude: [seen]")
        .assertExitStatus(0);
  }

  @Test
  void replacesColumnOfFile() throws IOException {
    Files.writeString(directory.resolve("t.csv"), "id,name,seen\n1,ann,2022-06-30 23:59:00\n");

    compare(
            "file://" + directory,
            "table: t.csv, replace: {name: upper(name)}",
            "keys: [id], rules: {seen: {precision: days}}")
        .assertExitStatus(0);
  }

  @Test
  void rejectsUnknownColumn() throws IOException {
    String source = createSource("postgresql");

    compare(source, "table: t, replace: {nme: upper(name)}", "").assertRejected("`nme`", "`name`");
    compare(source, "table: t, columns: [id], replace: {name: upper(name)}", "")
        .assertRejected("not a plain name in `columns`");
  }
}
