package io.tieout.core.result;

import java.util.List;

/** What the incremental runs of a job need. */
public final class IncrementalPlan {
  /** The settings, grants and objects of one database. */
  public static final class DatabaseSetup {
    public final String connection;

    /** Commented SQL and settings. */
    public final List<String> lines;

    public DatabaseSetup(String connection, List<String> lines) {
      this.connection = connection;
      this.lines = List.copyOf(lines);
    }
  }

  /** Sentences on the tables that cannot be read incrementally. */
  public final List<String> obstacles;

  public final List<DatabaseSetup> databases;

  public IncrementalPlan(List<String> obstacles, List<DatabaseSetup> databases) {
    this.obstacles = List.copyOf(obstacles);
    this.databases = List.copyOf(databases);
  }
}
