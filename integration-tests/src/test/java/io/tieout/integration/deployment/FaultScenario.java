package io.tieout.integration.deployment;

import io.tieout.core.load.LoadMode;
import io.tieout.integration.command.Invocation;
import io.tieout.testbed.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A run of several partitions that can be set up and executed repeatedly. */
enum FaultScenario {
  COMPARISON("maria", 0),
  FIRST_LOAD_INTO_POSTGRESQL("pg", 1),
  FIRST_LOAD_INTO_MARIADB("maria", 1),
  NEXT_LOAD_INTO_POSTGRESQL("pg", 2),
  NEXT_LOAD_INTO_MARIADB("maria", 2),
  INCREMENTAL_COMPARISON("maria", 0),
  INCREMENTAL_LOAD_INTO_POSTGRESQL("pg", 2),
  INCREMENTAL_LOAD_INTO_MARIADB("maria", 2),
  BACKFILL_INTO_POSTGRESQL("pg", 2, LoadMode.BACKFILL),
  BACKFILL_INTO_MARIADB("maria", 2, LoadMode.BACKFILL),
  UNDO_IN_POSTGRESQL("pg", 2, LoadMode.UNDO),
  UNDO_IN_MARIADB("maria", 2, LoadMode.UNDO);

  private static final Deployment DEPLOYMENT = Deployment.SHARED;
  private static final String HISTORY = "trial_history";
  private static final String CHANGING = "trial_source";

  static {
    DEPLOYMENT.pg.execute(
        "create table day_1 as select id, id % 97 v, md5(id::text) note from generate_series(1, 16000) id",
        "create table day_2 as select id, id % 97 + (id % 40 = 0)::int v, md5(id::text) note from generate_series(1, 16100) id where id % 161 <> 0",
        "alter table day_1 add primary key (id); alter table day_2 add primary key (id); analyze day_1, day_2");
    DEPLOYMENT.maria.execute(
        "create table day_1 (id int primary key, v int, note text) select seq id, seq % 97 v, md5(seq) note from seq_1_to_16000",
        "analyze table day_1");
  }

  final String target;

  /** Which day's snapshot it loads; 0 for none. */
  private final int day;

  private final LoadMode mode;

  FaultScenario(String target, int day) {
    this(target, day, LoadMode.LOAD);
  }

  FaultScenario(String target, int day, LoadMode mode) {
    this.mode = mode;
    this.target = target;
    this.day = day;
  }

  boolean isLoad() {
    return day > 0;
  }

  boolean readsSource() {
    return mode != LoadMode.UNDO;
  }

  void setUp() {
    DEPLOYMENT.getDatabase(target).execute("drop table if exists " + HISTORY);
    if (isIncremental()) {
      DEPLOYMENT.pg.execute(
          "drop table if exists " + CHANGING,
          "create table " + CHANGING + " as table day_1",
          "alter table " + CHANGING + " add primary key (id)");
      runDay(1).assertExitStatus(0);
      DEPLOYMENT.pg.execute(
          "update " + CHANGING + " set v = v + 1 where id % 40 = 0",
          "delete from " + CHANGING + " where id % 161 = 0");
    } else if (day == 2) {
      runDay(1).assertExitStatus(0);
    }
    if (mode == LoadMode.BACKFILL) {
      runOnServer(buildLoad(1), "--as-of", "2022-06-03").assertExitStatus(0);
    } else if (mode == LoadMode.UNDO) {
      runDay(2).assertExitStatus(0);
    }
  }

  boolean isIncremental() {
    return name().startsWith("INCREMENTAL");
  }

  /**
   * Runs the job after a further change, which shows whether the run before it left a sound state.
   */
  Invocation runAfterNextChange() {
    DEPLOYMENT.pg.execute("delete from " + CHANGING + " where id % 1000 = 1");
    return runDay(3);
  }

  Invocation run() {
    if (mode != LoadMode.LOAD) {
      return mode == LoadMode.UNDO
          ? submitCommand("undo", buildLoad(day))
          : runOnServer(buildLoad(day), "--backfill", "--as-of", "2022-06-02");
    }
    return runDay(isLoad() ? day : 2);
  }

  /** Every column but the surrogate key, whose numbers depend on the order of arrival. */
  List<String> readHistory() throws SQLException {
    TestDatabase database = DEPLOYMENT.getDatabase(target);
    String schema = target.equals("pg") ? "current_schema()" : "database()";
    if (database.countRows(
            "information_schema.tables where table_name = '"
                + HISTORY
                + "' and table_schema = "
                + schema)
        == 0) {
      return List.of();
    }
    return database.queryRows(
        "select id, v, note, key_hash, row_hash, valid_from, valid_to, is_current, change_type from "
            + HISTORY
            + " order by id, valid_from");
  }

  private Invocation runDay(int number) {
    String source = isIncremental() ? CHANGING : "day_" + number;
    String suffix = isIncremental() ? "\n  incremental: true" : "";
    return isLoad()
        ? runOnServer(
            JobTexts.buildLoad("pg", source, target, HISTORY) + suffix,
            "--as-of",
            "2022-06-0" + number)
        : runOnServer(JobTexts.buildComparison("pg", source, target, "day_1") + suffix);
  }

  private String buildLoad(int number) {
    return JobTexts.buildLoad("pg", "day_" + number, target, HISTORY);
  }

  static Invocation runOnServer(String job, String... options) {
    return submitCommand("run", job, options);
  }

  private static Invocation submitCommand(String command, String job, String... options) {
    String file = JobTexts.writeJobFile(job);
    return Invocation.runTieout(
        Map.of("TIEOUT_TOKEN", Deployment.TOKEN),
        Stream.concat(
                Stream.of(
                    command, file, "--format", "jsonl", "--server", DEPLOYMENT.coordinator.url),
                Stream.of(options))
            .toArray(String[]::new));
  }
}
