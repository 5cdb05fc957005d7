package io.tieout.integration.command;

import io.tieout.testbed.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random tables with foreign keys, unique and generated columns, and random valid contents. The
 * value ranges are small, so that two contents exchange keys, unique values and references.
 */
final class RandomSchema {
  private static final int MAX_ID = 9;

  private final Random random;
  private final List<Table> tables = new ArrayList<>();

  private static final class Reference {
    final int parent;
    final boolean nullable;
    final String action;

    Reference(int parent, boolean nullable, String action) {
      this.parent = parent;
      this.nullable = nullable;
      this.action = action;
    }
  }

  private static final class Table {
    final String name;
    final List<Reference> references = new ArrayList<>();
    final boolean hasNullableCode;
    final boolean hasGeneratedColumn;
    final boolean hasIdentity;

    Table(int index, Random random) {
      // The names must not sort in the order of the foreign keys.
      name = (char) ('a' + random.nextInt(26)) + "_table" + index;
      hasNullableCode = random.nextBoolean();
      hasGeneratedColumn = random.nextBoolean();
      hasIdentity = random.nextBoolean();
    }
  }

  RandomSchema(long seed) {
    random = new Random(seed);
    int tableCount = 3 + random.nextInt(3);
    for (int index = 0; index < tableCount; index++) {
      Table table = new Table(index, random);
      for (int remaining = random.nextInt(3); remaining > 0; remaining--) {
        int parent = random.nextInt(tableCount);
        // Only a reference to an earlier table can be NOT NULL, so each cycle has a nullable one.
        boolean nullable = parent >= index || random.nextBoolean();
        List<String> actions =
            List.of(
                "", " on delete cascade", nullable ? " on delete set null" : " on update cascade");
        table.references.add(
            new Reference(parent, nullable, actions.get(random.nextInt(actions.size()))));
      }
      tables.add(table);
    }
  }

  String[] getTableNames() {
    return tables.stream().map(table -> table.name).toArray(String[]::new);
  }

  /** Creates the tables with new random contents. The foreign keys are added last. */
  void createTables(TestDatabase database, String engine) {
    boolean isPostgres = engine.equals("postgresql");
    List<List<Integer>> ids = new ArrayList<>();
    tables.forEach(table -> ids.add(shuffleIds().subList(0, 4 + random.nextInt(MAX_ID - 4))));
    List<String> statements = new ArrayList<>();
    List<String> foreignKeys = new ArrayList<>();
    for (Table table : tables) {
      StringBuilder definitions = new StringBuilder();
      StringBuilder names = new StringBuilder("id, code, amount, note");
      for (int index = 0; index < table.references.size(); index++) {
        Reference reference = table.references.get(index);
        definitions
            .append(", ref")
            .append(index)
            .append(reference.nullable ? " int" : " int not null");
        names.append(", ref").append(index);
        foreignKeys.add(
            String.format(
                "alter table %s add foreign key (ref%s) references %s (id)%s",
                table.name, index, tables.get(reference.parent).name, reference.action));
      }
      statements.add(
          String.format(
              "create table %s (id int %s primary key, code varchar(9) %s unique, amount decimal(9,2), note varchar(20)%s%s)",
              table.name,
              !table.hasIdentity
                  ? ""
                  : isPostgres ? "generated always as identity" : "auto_increment",
              table.hasNullableCode ? "" : "not null",
              table.hasGeneratedColumn
                  ? ", doubled decimal(10,2) generated always as (amount * 2) stored"
                  : "",
              definitions));
      statements.add(
          String.format(
              "insert into %s (%s) %s values %s",
              table.name,
              names,
              isPostgres ? "overriding system value" : "",
              buildRows(table, ids)));
    }
    statements.addAll(foreignKeys);
    database.execute(statements.toArray(String[]::new));
  }

  private String buildRows(Table table, List<List<Integer>> ids) {
    Iterator<Integer> codes = shuffleIds().iterator();
    StringJoiner rows = new StringJoiner(", ");
    for (int id : ids.get(tables.indexOf(table))) {
      StringJoiner row =
          new StringJoiner(", ", "(", ")")
              .add(String.valueOf(id))
              .add(
                  table.hasNullableCode && random.nextInt(5) == 0
                      ? "null"
                      : "'c" + codes.next() + "'")
              .add(List.of("1.50", "-2", "null").get(random.nextInt(3)))
              .add(List.of("'it''s é'", "''", "null").get(random.nextInt(3)));
      for (Reference reference : table.references) {
        List<Integer> parents = ids.get(reference.parent);
        row.add(
            reference.nullable && random.nextInt(4) == 0
                ? "null"
                : String.valueOf(parents.get(random.nextInt(parents.size()))));
      }
      rows.add(row.toString());
    }
    return rows.toString();
  }

  private List<Integer> shuffleIds() {
    List<Integer> ids =
        IntStream.rangeClosed(1, MAX_ID).boxed().collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(ids, random);
    return ids;
  }
}
