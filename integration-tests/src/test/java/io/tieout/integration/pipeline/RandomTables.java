package io.tieout.integration.pipeline;

import static io.tieout.integration.pipeline.PipelineFixture.pickRandom;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tieout.core.result.Difference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two nearly identical random tables, and the differences that a naive comparison finds. */
final class RandomTables {
  /** A column type on each engine, and some values of it in their output form. */
  private enum Type {
    SMALL("int", "int", "-2", "-1", "0", "1", "2", "3", "5", "8", "13", "21", "22", "23", "40"),
    WIDE(
        "bigint",
        "bigint",
        "-9223372036854775808",
        "-9000000000000000000",
        "-1",
        "0",
        "1",
        "4294967296",
        "9223372036854775806",
        "9223372036854775807"),
    UNSIGNED(
        "numeric(20)",
        "bigint unsigned",
        "0",
        "7",
        "9223372036854775807",
        "9223372036854775808",
        "18446744073709551615"),
    DECIMAL("numeric(12,4)", "decimal(12,4)", "0", "5.25", "-5.25", "1", "10000", "0.0001"),
    DOUBLE("float8", "double", "0", "0.1", "-1.5", "0.30000000000000004"),
    TEXT(
        "varchar(9)",
        "varchar(9)",
        "",
        " ",
        "a",
        "A",
        "a ",
        "é",
        "e",
        "null",
        "o'k",
        "~",
        "B",
        "b",
        "_",
        "a\t",
        "ß",
        "ss"),
    UUID(
        "uuid",
        "uuid",
        "00000000-0000-0000-0000-000000000000",
        "00000001-ffff-1fff-8fff-ffffffffffff",
        "7fffffff-0000-1000-8000-000000000001",
        "80000000-0001-4000-a000-000000000000",
        "ffffffff-0000-7000-b000-000000000000"),
    DATE("date", "date", "1500-03-01", "1999-12-31", "2000-01-01", "2022-02-28"),
    TIMESTAMP(
        "timestamp",
        "datetime(6)",
        "2018-11-04T00:30:00",
        "2000-01-01T00:00:00.000001",
        "2000-01-01T01:11:34.967296");

    private final String postgres;
    private final String mariadb;
    private final String values;

    Type(String postgres, String mariadb, String... values) {
      this.postgres = postgres;
      this.mariadb = mariadb;
      this.values = String.join("|", values);
    }
  }

  private static final Map<String, List<String>> COLLATIONS =
      Map.of(
          "pg",
          List.of("\"default\"", "\"C\"", "\"und-x-icu\""),
          "maria",
          List.of(
              "utf8mb4_general_ci",
              "utf8mb4_unicode_ci",
              "utf8mb4_bin",
              "utf8mb4_nopad_bin",
              "latin1_german2_ci"));

  final int keys;
  private final Random random;
  private final List<Type> types = new ArrayList<>();
  private final List<List<String>> source = new ArrayList<>();
  private final List<List<String>> target = new ArrayList<>();
  private final List<String> engines;
  private final boolean hasNulls;
  /** Selects the collations and the index; the two tables mostly share it. */
  private long layoutSeed;

  RandomTables(Random random) {
    this.random = random;
    engines =
        List.of(
            pickRandom(random, List.of("pg", "pg", "maria")),
            pickRandom(random, List.of("pg", "pg", "maria")));
    int keyCount = 1 + random.nextInt(3);
    hasNulls = random.nextBoolean();
    types.add(
        pickRandom(
            random,
            List.of(
                Type.SMALL,
                Type.WIDE,
                Type.UNSIGNED,
                Type.TEXT,
                Type.TEXT,
                Type.UUID,
                Type.DATE,
                pickRandom(random, List.of(Type.values())))));
    for (int more = keyCount - 1 + random.nextInt(4); more > 0; more--) {
      types.add(pickRandom(random, List.of(Type.values())));
    }
    keys = random.nextInt(8) == 0 ? types.size() : keyCount;
    for (int rows = pickRandom(random, List.of(0, 3, 40, 40, 150)); rows > 0; rows--) {
      source.add(generateRow());
    }
    if (random.nextBoolean()) {
      Set<List<String>> seen = new HashSet<>();
      source.removeIf(row -> !seen.add(row.subList(0, keys)));
    }
    source.forEach(row -> target.add(new ArrayList<>(row)));
    for (int edits = pickRandom(random, List.of(0, 1, 3, 10, 100)); edits > 0; edits--) {
      mutateRows(random.nextBoolean() ? source : target);
    }
    if (random.nextInt(4) == 0) {
      Collections.shuffle(target, random);
    }
    layoutSeed = random.nextLong();
    createTable(engines.get(0), "s", source);
    layoutSeed += random.nextInt(3) == 0 ? random.nextLong() : 0;
    createTable(engines.get(1), "t", target);
  }

  /** The job's fields. */
  String buildJob() {
    String sourceRows =
        random.nextInt(8) == 0
            ? "query: select * from s"
            : "table: s" + (random.nextInt(4) == 0 ? ", where: 1 = 1" : "");
    return "source: {connection: "
        + engines.get(0)
        + ", "
        + sourceRows
        + "}, exclude: [row_id], target: {connection: "
        + engines.get(1)
        + ", table: t}, keys: "
        + getColumnNames(keys);
  }

  static List<String> getColumnNames(int count) {
    return IntStream.range(0, count).mapToObj(i -> "c" + i).collect(toList());
  }

  int getSourceRowCount() {
    return source.size();
  }

  int getTargetRowCount() {
    return target.size();
  }

  List<String> computeNaiveDifferences() {
    List<List<String>> onlySource = new ArrayList<>();
    List<List<String>> onlyTarget = new ArrayList<>(target);
    for (List<String> row : source) {
      if (!onlyTarget.remove(row)) {
        onlySource.add(row);
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> key :
        Stream.concat(onlySource.stream(), onlyTarget.stream())
            .map(row -> row.subList(0, keys))
            .collect(toSet())) {
      List<List<String>> left = getValues(onlySource, key);
      List<List<String>> right = getValues(onlyTarget, key);
      if (left.size() == 1 && right.size() == 1) {
        lines.add(
            PipelineFixture.formatDifference(Difference.Op.U, key, left.get(0), right.get(0)));
      } else {
        left.forEach(
            row -> lines.add(PipelineFixture.formatDifference(Difference.Op.I, key, row, null)));
        right.forEach(
            row -> lines.add(PipelineFixture.formatDifference(Difference.Op.D, key, null, row)));
      }
    }
    Collections.sort(lines);
    return lines;
  }

  private List<List<String>> getValues(List<List<String>> rows, List<String> key) {
    return rows.stream()
        .filter(row -> row.subList(0, keys).equals(key))
        .map(row -> row.subList(keys, row.size()))
        .collect(toList());
  }

  private List<String> generateRow() {
    return types.stream().map(this::generateValue).collect(Collectors.toCollection(ArrayList::new));
  }

  private String generateValue(Type type) {
    return hasNulls && random.nextInt(10) == 0
        ? null
        : pickRandom(random, List.of(type.values.split("\\|", -1)));
  }

  private void mutateRows(List<List<String>> rows) {
    int kind = rows.isEmpty() ? 0 : random.nextInt(5);
    int column = random.nextInt(types.size());
    if (kind == 0) {
      rows.add(generateRow());
    } else if (kind == 1) {
      rows.remove(random.nextInt(rows.size()));
    } else if (kind == 2) {
      rows.add(new ArrayList<>(pickRandom(random, rows)));
    } else if (kind == 3) {
      pickRandom(random, rows).set(column, generateValue(types.get(column)));
    } else {
      List<String> one = pickRandom(random, rows);
      one.set(column, pickRandom(random, rows).set(column, one.get(column)));
    }
  }

  private void createTable(String engine, String name, List<List<String>> rows) {
    Random layout = new Random(layoutSeed);
    boolean isPostgres = engine.equals("pg");
    StringJoiner columns = new StringJoiner(", ");
    for (int i = 0; i < types.size(); i++) {
      Type type = types.get(i);
      String collation =
          type == Type.TEXT ? " collate " + pickRandom(layout, COLLATIONS.get(engine)) : "";
      columns.add("c" + i + " " + (isPostgres ? type.postgres : type.mariadb) + collation);
    }
    columns.add("row_id serial");
    String values =
        rows.stream()
            .map(
                row ->
                    row.stream()
                        .map(value -> value == null ? "null" : "'" + value.replace("'", "''") + "'")
                        .collect(joining(", ", "(", ")")))
            .collect(joining(", "));
    List<String> statements = new ArrayList<>();
    if (isPostgres) {
      // Spreads the rows over many pages.
      statements.add("alter table " + name + " set (fillfactor = 10)");
    }
    if (!rows.isEmpty()) {
      statements.add(
          String.format(
              "insert into %s (%s) values %s",
              name, String.join(", ", getColumnNames(types.size())), values));
    }
    statements.addAll(buildIndex(name, rows, isPostgres, layout));
    PipelineFixture.createTable(
        engine, name, columns.toString(), "", statements.toArray(String[]::new));
  }

  /** A collation may make distinct keys equal, so a primary key ends in {@code row_id}. */
  private List<String> buildIndex(
      String table, List<List<String>> rows, boolean isPostgres, Random layout) {
    int kind = layout.nextInt(8);
    String keyColumns = String.join(", ", getColumnNames(kind == 1 ? 1 : keys));
    if (kind == 0) {
      return List.of();
    }
    boolean isUnique =
        isPostgres
            && kind > 1
            && rows.stream().map(row -> row.subList(0, keys)).distinct().count() == rows.size();
    if (!hasNulls && !isUnique) {
      return List.of("alter table " + table + " add primary key (" + keyColumns + ", row_id)");
    }
    return List.of(
        String.format(
            "create %sindex %2$s_by_key on %2$s (%3$s)",
            isUnique ? "unique " : "", table, keyColumns));
  }
}
