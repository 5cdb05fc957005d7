package io.tieout.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tieout.core.cell.InferredSetting;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.RangeBoundaries;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.Side;
import io.tieout.core.result.PlanExplanation;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.Rollup;
import io.tieout.core.task.ScanSpec;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Describes a plan, with the SQL that its extractors would execute. */
public final class PlanExplainer {
  private final WorkerClient client;
  private final Plan plan;
  private final @Nullable Rollup firstLevel;

  public PlanExplainer(WorkerClient client, Plan plan, @Nullable Rollup firstLevel) {
    this.client = client;
    this.plan = plan;
    this.firstLevel = firstLevel;
  }

  public PlanExplanation explain(
      List<String> onlyInSource, List<String> onlyInTarget, List<String> ddl) {
    List<String> partitions = new ArrayList<>();
    for (Partition partition : plan.partitions) {
      for (ScanSpec scan : plan.isByKeyRanges() ? partition.scans.subList(0, 1) : partition.scans) {
        String prefix = plan.isByKeyRanges() ? "" : scan.side.select("source: ", "target: ");
        listSlices(scan).forEach(slice -> partitions.add(prefix + describeRange(slice)));
      }
    }
    return new PlanExplanation(
        ResultHeader.of(plan.spec.mapping, null),
        explainSide(Side.SOURCE),
        explainSide(Side.TARGET),
        describeMethod()
            + (client.sharesSnapshots()
                ? " Both sides are in one database, so each step reads them in one snapshot."
                : "")
            + InferredSetting.formatSentences(plan.sides.listInferred()).stream()
                .map(sentence -> " " + sentence)
                .collect(joining()),
        partitions,
        onlyInSource,
        onlyInTarget,
        ddl);
  }

  private String describeRange(ScanSpec scan) {
    if (scan.filter.ranges == null) {
      return "all rows";
    }
    DatasetMetadata metadata = plan.sides.getMetadata(scan.side);
    RangeBoundaries boundaries = scan.filter.boundaries;
    if (boundaries == null) {
      return metadata.partitionColumns.get(scan.partitionColumn).name + " " + scan.filter.ranges;
    }
    String start = describeBoundary(" from ", boundaries, scan.filter.ranges.getLow(0), metadata);
    String end =
        describeBoundary(" below ", boundaries, scan.filter.ranges.getHigh(0) + 1, metadata);
    if (start.isEmpty() && end.isEmpty()) {
      return "all rows";
    }
    return (boundaries.inFiles
            ? "bytes"
            : boundaries.isPhysical() ? "row addresses" : formatTuple(boundaries.columns))
        + start
        + end;
  }

  private static String describeBoundary(
      String prefix, RangeBoundaries boundaries, long range, DatasetMetadata metadata) {
    Row start = boundaries.getStart(range);
    if (start == null) {
      return "";
    }
    List<String> values = new ArrayList<>();
    for (int cell = 0; cell < start.getCellCount(); cell++) {
      int position =
          boundaries.columns.isEmpty()
              ? -1
              : Column.getNames(metadata.columns).indexOf(boundaries.columns.get(cell));
      values.add(
          requireNonNull(
              start.render(
                  cell, position < 0 ? LogicalType.OTHER : metadata.columns.get(position).kind)));
    }
    return prefix + formatTuple(values);
  }

  private static String formatTuple(List<String> values) {
    return values.size() == 1 ? values.get(0) : "(" + String.join(", ", values) + ")";
  }

  private List<ScanSpec> listSlices(ScanSpec scan) {
    return ScanSlicer.split(scan, ScanSlicer.MAX_SLICES, plan.partitionRows);
  }

  private PlanExplanation.SidePlan explainSide(Side side) {
    Partition first = plan.partitions.get(0);
    ComparisonSpec method =
        firstLevel != null
            ? plan.spec.withRollup(firstLevel)
            : first.buckets == null ? plan.spec : plan.spec.withBuckets(first.buckets);
    ScanSpec scan =
        (firstLevel != null ? plan.getWholeRowScans() : first.scans)
            .stream()
                .filter(candidate -> candidate.side == side)
                .findFirst()
                .map(whole -> listSlices(whole).get(0))
                .orElseThrow();
    Reply.Explained sql =
        client.request(id -> new Task.Explain(id, method, scan), Reply.Explained.class);
    DatasetMetadata metadata = plan.sides.getMetadata(side);
    return new PlanExplanation.SidePlan(
        scan.query.dataset.connection.text,
        metadata.engine,
        metadata.estimatedRows,
        sql.datasetSql,
        sql.readSql);
  }

  private String describeMethod() {
    String levels =
        firstLevel == null
            ? ""
            : "Groups are compared by "
                + (!firstLevel.fingerprinted ? "their totals" : "fingerprints of their rows")
                + ", level by level. Inside those that differ: ";
    if (plan.partitions.get(0).buckets == null) {
      return levels
          + (plan.sides.anyMatch(metadata -> metadata.fewGroups)
              ? "The databases aggregate, and the groups are compared one by one."
              : "Every row of the source is read: the target is empty, or the source has no snapshot that several statements could share.");
    }
    return levels
        + (plan.spec.nativeHashes
            ? "The databases fingerprint "
            : "The extractors read the rows and fingerprint ")
        + describeBuckets()
        + ", and only the rows of those that differ are compared.";
  }

  private String describeBuckets() {
    if (plan.spec.rangeKey >= 0) {
      return "small key ranges";
    }
    return requireNonNull(plan.partitions.get(0).buckets).strategy == Buckets.Strategy.HASH
        ? "buckets of the keys' hashes"
        : "small ranges of rows that both store in the same order";
  }
}
