package io.tieout.integration.live;

import static org.awaitility.Awaitility.await;

import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Primaries with their replicas, started once. Each has a user who may only select. */
final class Replicas {
  static final String READER = "reader";

  /** A database and its replica. */
  static final class Pair {
    final TestDatabase primary;
    final TestDatabase replica;

    Pair(TestDatabase primary, TestDatabase replica) {
      this.primary = primary;
      this.replica = replica;
    }

    /** Waits until the replica has applied all that the primary has committed. */
    void awaitCatchUp() throws SQLException {
      primary.execute("update marker set n = n + 1");
      List<String> expected = primary.queryRows("select n from marker");
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(20))
          .ignoreExceptions()
          .until(() -> replica.queryRows("select n from marker").equals(expected));
    }
  }

  private static final String MARKER = "create table marker (id int primary key, n int)";
  private static final String MARKER_ROW = "insert into marker values (1, 0)";
  private static final String POSTGRES_READER =
      "create role " + READER + " login password '" + TestDatabase.PASSWORD + "'";
  private static final String POSTGRES_GRANT =
      "alter default privileges grant select on tables to " + READER;

  private static PostgresServer postgres;
  private static PostgresServer standby;
  private static MariaDbServer mariaDb;
  private static MariaDbServer mariaDbReplica;

  private Replicas() {}

  static synchronized TestDatabase createPostgres() throws IOException, SQLException {
    if (postgres == null) {
      postgres = PostgresServer.startPrimary();
      postgres.getDatabase("postgres").execute(POSTGRES_READER);
      standby = postgres.startStandby();
    }
    TestDatabase database = postgres.createDatabase();
    database.execute(POSTGRES_GRANT, MARKER);
    return database;
  }

  static synchronized TestDatabase createMariaDb() throws IOException {
    if (mariaDb == null) {
      mariaDb = MariaDbServer.startPrimary();
      mariaDbReplica = mariaDb.startReplica();
      mariaDb
          .getDatabase("mysql")
          .execute("create user " + READER + " identified by '" + TestDatabase.PASSWORD + "'");
    }
    TestDatabase database = mariaDb.createDatabase();
    database.execute("grant select on " + database.getName() + ".* to " + READER, MARKER);
    return database;
  }

  static Pair createStreaming(String... schema) throws IOException, SQLException {
    TestDatabase primary = createPostgres();
    return fill(new Pair(primary, standby.getDatabase(primary.getName())), schema);
  }

  static Pair createMariaDbPair(String... schema) throws IOException, SQLException {
    TestDatabase primary = createMariaDb();
    return fill(new Pair(primary, mariaDbReplica.getDatabase(primary.getName())), schema);
  }

  /** Both databases run {@code schema}, and only later changes are replicated. */
  static Pair createLogical(String... schema) throws IOException, SQLException {
    Pair pair = new Pair(createPostgres(), createPostgres());
    String slot = pair.replica.getName();
    pair.replica.execute(schema);
    pair.replica.execute(MARKER_ROW);
    pair.primary.execute(schema);
    // Within one server, a subscription would wait forever to create its own slot.
    pair.primary.execute(
        MARKER_ROW,
        "create publication everything for all tables",
        "select pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
    pair.replica.execute(
        String.format(
            "create subscription %s connection '%s' publication everything with (create_slot = false, copy_data = false)",
            slot, postgres.buildConnectionString(pair.primary.getName())));
    pair.awaitCatchUp();
    return pair;
  }

  private static Pair fill(Pair pair, String... schema) throws SQLException {
    pair.primary.execute(schema);
    pair.primary.execute(MARKER_ROW);
    pair.awaitCatchUp();
    return pair;
  }
}
