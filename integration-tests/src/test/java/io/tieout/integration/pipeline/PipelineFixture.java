package io.tieout.integration.pipeline;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.cli.local.LocalEngine;
import io.tieout.connectors.ConnectionRegistry;
import io.tieout.core.job.ComparisonJob;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.job.LoadJob;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Difference;
import io.tieout.core.result.Progress;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunListener;
import io.tieout.engine.EngineConfig;
import io.tieout.engine.JobEngine;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.dispatch.Timeouts;
import io.tieout.engine.plan.PartitionSizeConfig;
import io.tieout.protocol.Message;
import io.tieout.protocol.MessageCodec;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.Task;
import io.tieout.testbed.EmulatedEngine;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The whole pipeline in one process, on one database of each engine. */
final class PipelineFixture {
  static final List<String> ENGINES = List.of("pg", "maria");

  /** The engines that H2 emulates, unless a real server is configured; MySQL only if configured. */
  static final List<String> OTHER_ENGINES;

  private static final Map<String, TestDatabase> DATABASES = new TreeMap<>();

  static {
    Arrays.stream(EmulatedEngine.values())
        .forEach(engine -> registerDatabase(engine.getScheme(), engine.createUrl()));
    EmulatedEngine.findRealServer("mysql").ifPresent(url -> registerDatabase("mysql", url));
    OTHER_ENGINES = List.copyOf(DATABASES.keySet());
    DATABASES.put("pg", PostgresServer.getShared().createDatabase());
    DATABASES.put("maria", MariaDbServer.getShared().createDatabase());
  }

  private PipelineFixture() {}

  /** A finished run: each difference as {@code OP key source target}, sorted. */
  static final class Result implements RunListener {
    final List<String> differences = new ArrayList<>();
    ComparisonSummary summary;

    @Override
    public void onStart(ResultHeader header) {}

    @Override
    public void onProgress(Progress progress) {}

    @Override
    public void onDifferences(List<Difference> batch) {
      batch.forEach(
          element ->
              differences.add(
                  formatDifference(element.op, element.key, element.source, element.target)));
    }

    /** Each difference as {@code OP key} alone. */
    List<String> getKeys() {
      return differences.stream()
          .map(line -> line.substring(0, line.indexOf(']') + 1))
          .collect(toList());
    }
  }

  static String formatDifference(
      Difference.Op op, List<String> key, List<String> source, List<String> target) {
    return op + " " + key + " " + source + " " + target;
  }

  private static void registerDatabase(String engine, String url) {
    DATABASES.put(engine, TestDatabases.fromUrl(url));
  }

  static TestDatabase getDatabase(String engine) {
    return DATABASES.get(engine);
  }

  /** Recreates a table and updates its statistics. */
  static void createTable(String engine, String name, String columns, String rows, String... more) {
    if (OTHER_ENGINES.contains(engine)) {
      // Some engines insert only one row at a time.
      getDatabase(engine)
          .createTable(
              name,
              columns,
              rows.isEmpty()
                  ? new String[0]
                  : rows.substring("values (".length(), rows.length() - 1).split("\\), \\(", -1));
      getDatabase(engine).execute(more);
      return;
    }
    List<String> sql =
        new ArrayList<>(
            List.of("drop table if exists " + name, "create table " + name + " (" + columns + ")"));
    if (!rows.isEmpty()) {
      sql.add("insert into " + name + " " + rows);
    }
    sql.addAll(List.of(more));
    sql.add((engine.equals("pg") ? "analyze " : "analyze table ") + name);
    getDatabase(engine).execute(sql.toArray(String[]::new));
  }

  /** A FROM clause whose column {@code seq} counts from 1. */
  static String buildSequenceSql(String engine, int last) {
    return engine.equals("pg")
        ? "generate_series(1, " + last + ") numbers (seq)"
        : "(select cast(seq as signed) seq from seq_1_to_" + last + ") numbers";
  }

  static EngineConfig createConfig(long partitionRows, int bucketRows) {
    return new EngineConfig(
        new PartitionSizeConfig(partitionRows, bucketRows), Timeouts.IN_PROCESS);
  }

  /** {@code fields} is the inside of a job's {@code compare}, in YAML's flow style. */
  static Result runComparison(String fields, EngineConfig config) {
    return runComparison(fields, config, UnaryOperator.identity());
  }

  static Result runComparison(
      String fields, EngineConfig config, UnaryOperator<MessageSender> senderDecorator) {
    return runComparison(fields, config, senderDecorator, Checkpoints.NONE);
  }

  static Result runComparison(
      String fields,
      EngineConfig config,
      UnaryOperator<MessageSender> senderDecorator,
      Checkpoints checkpoints) {
    Result result = new Result();
    result.summary =
        runWithEngine(
            config,
            senderDecorator,
            coordinator -> coordinator.compare(parseComparison(fields), result, checkpoints));
    Collections.sort(result.differences);
    assertThat(result.summary.counts.getDifferences()).isEqualTo(result.differences.size());
    return result;
  }

  static ComparisonJob parseComparison(String fields) {
    return (ComparisonJob) parseJob("compare", fields);
  }

  static LoadJob parseLoad(String fields) {
    return (LoadJob) parseJob("load", fields);
  }

  private static Job parseJob(String section, String fields) {
    return JobFile.parse("name: test\n" + section + ": {" + fields + "}", Map.of()).getJob();
  }

  /** Every message also goes through its wire format. */
  static <T> T runWithEngine(
      EngineConfig config,
      UnaryOperator<MessageSender> senderDecorator,
      Function<JobEngine, T> action) {
    ConnectionRegistry connections =
        ConnectionRegistry.fromEnvironment(Map.of())
            .withConnection("files", FileFixture.PATH.toUri().toString());
    for (String engine : DATABASES.keySet()) {
      connections = connections.withConnection(engine, getDatabase(engine).getUrl());
    }
    UnaryOperator<MessageSender> encoded =
        bus ->
            senderDecorator.apply(
                (to, message) -> bus.send(to, MessageCodec.decode(MessageCodec.encode(message))));
    try (LocalEngine engine =
        new LocalEngine(connections, config, Duration.ofMillis(20), encoded)) {
      return action.apply(engine.getEngine());
    }
  }

  /** Each row's cells joined by spaces, with a dash for NULL, sorted. */
  static List<String> queryRows(String engine, String query) {
    try (Connection connection = getDatabase(engine).connect();
        Statement statement = connection.createStatement()) {
      if (ENGINES.contains(engine)) {
        statement.execute(engine.equals("pg") ? "set time zone 'UTC'" : "set time_zone = '+00:00'");
      }
      ResultSet result = statement.executeQuery(query);
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(Objects.toString(result.getString(column), "-"));
        }
        rows.add(row.toString());
      }
      Collections.sort(rows);
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(query, e);
    }
  }

  /** Drops, duplicates and delays messages. */
  static UnaryOperator<MessageSender> injectMessageFaults(Random random) {
    return bus ->
        (to, message) -> {
          int outcome = random.nextInt(25);
          if (outcome > 3) {
            bus.send(to, message);
          }
          if (outcome >= 1 && outcome <= 6) {
            CompletableFuture.delayedExecutor(random.nextInt(300), TimeUnit.MILLISECONDS)
                .execute(() -> bus.send(to, message));
          }
        };
  }

  /** Uses short timeouts to detect lost messages. */
  static EngineConfig withShortTimeouts() {
    return new EngineConfig(
        new PartitionSizeConfig(20, 2),
        new Timeouts(Duration.ofMinutes(1), Duration.ofMillis(300), Duration.ofMinutes(1)));
  }

  static <T> T pickRandom(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Passes each message, and each scan of a batch, to the listener before delivery. */
  static UnaryOperator<MessageSender> observeMessages(Consumer<Message> listener) {
    return bus ->
        (to, message) -> {
          listener.accept(message);
          if (message instanceof Task.ExtractBatch) {
            ((Task.ExtractBatch) message).transactions.forEach(scans -> scans.forEach(listener));
          }
          bus.send(to, message);
        };
  }
}
