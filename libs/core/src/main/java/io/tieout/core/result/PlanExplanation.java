package io.tieout.core.result;

import java.util.List;

/** The description of a comparison's plan. */
public final class PlanExplanation {
  /** The plan of one side. */
  public static final class SidePlan {
    public final String connection;
    public final String engine;
    /** The database's estimate, or -1 where it has none. */
    public final long estimatedRows;
    /** The dataset as one query. */
    public final String datasetSql;
    /** The first query that the run would send. */
    public final String firstSql;

    public SidePlan(
        String connection, String engine, long estimatedRows, String datasetSql, String firstSql) {
      this.connection = connection;
      this.engine = engine;
      this.estimatedRows = estimatedRows;
      this.datasetSql = datasetSql;
      this.firstSql = firstSql;
    }
  }

  public final ResultHeader header;
  public final SidePlan source;
  public final SidePlan target;
  /** A sentence on how the rows are compared. */
  public final String method;
  /** The rows that each partition covers, in words. */
  public final List<String> partitions;

  public final List<String> columnsOnlyInSource;
  public final List<String> columnsOnlyInTarget;
  /** For a load, the statements that would make or alter its tables. */
  public final List<String> ddl;

  public PlanExplanation(
      ResultHeader header,
      SidePlan source,
      SidePlan target,
      String method,
      List<String> partitions,
      List<String> columnsOnlyInSource,
      List<String> columnsOnlyInTarget,
      List<String> ddl) {
    this.header = header;
    this.source = source;
    this.target = target;
    this.method = method;
    this.partitions = List.copyOf(partitions);
    this.columnsOnlyInSource = List.copyOf(columnsOnlyInSource);
    this.columnsOnlyInTarget = List.copyOf(columnsOnlyInTarget);
    this.ddl = List.copyOf(ddl);
  }

  /** Returns this plan as that of a suite's table. */
  public PlanExplanation withTable(String table) {
    return new PlanExplanation(
        header.withTable(table),
        source,
        target,
        method,
        partitions,
        columnsOnlyInSource,
        columnsOnlyInTarget,
        ddl);
  }
}
