package io.tieout.integration.command;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Two databases, which a job reads as the connections {@code a} and {@code b}. */
final class SuiteFixture {
  final TestDatabase source;
  final TestDatabase target;
  private final Path directory;

  SuiteFixture(Path directory, TestDatabase source, TestDatabase target) {
    this.directory = directory;
    this.source = source;
    this.target = target;
  }

  static TestDatabase createDatabase(String engine) {
    return engine.equals("mariadb")
        ? MariaDbServer.getShared().createDatabase()
        : PostgresServer.getShared().createDatabase();
  }

  void executeOnBothSides(String... statements) {
    source.execute(statements);
    target.execute(statements);
  }

  /** {@code fields} are those of the suite beside its sides, in YAML's flow style. */
  Invocation runSuite(String fields, String format) throws IOException {
    return runCommand("run", buildSuite(fields), "--format", format);
  }

  static String buildSuite(String fields) {
    return "name: shop\nsuite: {source: {connection: a}, target: {connection: b}, "
        + fields
        + "}\n";
  }

  /** Runs {@code repair --apply}, whose script {@link #applyReverseScript} then runs. */
  Invocation applyRepair(String jobText, String... options) throws IOException {
    Files.deleteIfExists(getReverseScript());
    return runCommand(
        "repair",
        jobText,
        Stream.concat(
                Stream.of("--apply", "--reverse-script", getReverseScript().toString()),
                Stream.of(options))
            .toArray(String[]::new));
  }

  Path getReverseScript() {
    return directory.resolve("reverse.sql");
  }

  /** Returns the messages of the errors. */
  List<String> applyReverseScript() throws IOException {
    return RepairScripts.applyScript(target, Files.readString(getReverseScript()));
  }

  /** The sorted rows of the target's {@code tables}, as text. */
  List<String> dumpTarget(String... tables) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = target.connect();
        Statement statement = connection.createStatement()) {
      for (String table : tables) {
        try (ResultSet result = statement.executeQuery("select * from " + table)) {
          while (result.next()) {
            StringJoiner row = new StringJoiner(" ").add(table);
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
              row.add(result.getString(column));
            }
            rows.add(row.toString());
          }
        }
      }
    }
    Collections.sort(rows);
    return rows;
  }

  Invocation runCommand(String command, String jobText, String... options) throws IOException {
    Path job = Files.writeString(directory.resolve("job.yaml"), jobText);
    return Invocation.runTieout(
        Map.of("TIEOUT_CONNECTION_A", source.getUrl(), "TIEOUT_CONNECTION_B", target.getUrl()),
        Stream.concat(Stream.of(command, job.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  /** The last line's summary. */
  static JsonNode getSummary(Invocation run) {
    List<JsonNode> lines = run.getLines();
    return lines.get(lines.size() - 1).required("summary");
  }
}
