package io.tieout.engine.drilldown;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.fingerprint.DigestMismatch;
import io.tieout.core.job.Compare;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.result.Counts;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.task.Rollup;
import io.tieout.core.task.ScanSpec;
import io.tieout.core.task.SectionId;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.compare.DifferenceReporter;
import io.tieout.engine.compare.EncodedDifferenceSink;
import io.tieout.engine.compare.KeyCollector;
import io.tieout.engine.compare.ProgressTracker;
import io.tieout.engine.compare.RowComparison;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.Partition;
import io.tieout.engine.plan.Plan;
import io.tieout.engine.scan.SliceReader;
import io.tieout.protocol.ChunkReassembler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Compares successively finer groups, each level within the previous level's mismatches. */
public final class DrillDown implements AutoCloseable {
  /** The number of sections per partition. */
  private static final int SECTIONS = 64;

  private final WorkerClient client;
  private final Plan plan;
  private final DifferenceReporter reporter;
  private final List<LevelGroupCollector> levels = new ArrayList<>();
  private @Nullable KeyFilter filter;

  /** {@code keys} are indexes into the column mapping, coarse to fine. */
  public DrillDown(
      WorkerClient client,
      Plan plan,
      Compare compare,
      List<Integer> keys,
      DifferenceReporter reporter) {
    this.client = client;
    this.plan = plan;
    this.reporter = reporter;
    for (int depth = 1; depth <= keys.size(); depth++) {
      Rollup rollup = createRollup(plan, compare, keys.subList(0, depth));
      levels.add(new LevelGroupCollector(rollup, plan.spec.mapping));
    }
  }

  public static Rollup createRollup(Plan plan, Compare compare, List<Integer> keys) {
    ColumnMapping mapping = plan.spec.mapping;
    boolean averaged =
        mapping.pairs.get(keys.get(0)).anyMatch(column -> column.aggregate == Aggregate.AVG);
    boolean sectioned = !compare.totalsOnly && keys.size() == 1 && !averaged;
    Buckets sections = sectioned ? plan.createSections(SECTIONS) : null;
    return new Rollup(keys, !compare.totalsOnly, TotalSelector.of(mapping, compare), sections);
  }

  /** Records a chunk of final differences and forwards it to the reporter. */
  public void report(byte[] chunk) {
    levels.forEach(level -> level.confirmGroups(chunk));
    reporter.accept(chunk);
  }

  /** One for each key, once every difference has been {@link #report reported}. */
  public List<DrillDownLevel> getLevels() {
    return levels.stream().map(LevelGroupCollector::buildLevel).collect(toList());
  }

  @Override
  public void close() {
    levels.forEach(LevelGroupCollector::close);
  }

  public Counts run(RowComparison rows, Checkpoints checkpoints, EncodedDifferenceSink sink) {
    ComparisonResult top = compareLevel(levels.get(0), checkpoints);
    ComparisonResult last = top;
    for (int depth = 1; depth < levels.size() && last.counts.getDifferences() > 0; depth++) {
      last = compareLevel(levels.get(depth), checkpoints);
    }
    boolean agree = last.counts.getDifferences() == 0;
    if (top.mismatch == null) {
      return agree ? last.counts : rows.run(plan.partitions, filter, sink);
    }
    // Every row that is not reread has a matching fingerprint.
    return (agree ? Counts.NONE : rows.run(findMismatchedPartitions(top.mismatch), filter, sink))
        .withSourceRows(top.mismatch.sourceRows);
  }

  /** The parts of the partitions in which the first level found differences. */
  private List<Partition> findMismatchedPartitions(DigestMismatch bySection) {
    if (!plan.isByKeyRanges() || !bySection.conclusive) {
      return plan.partitions;
    }
    Map<Integer, LongStream.Builder> byScan = new TreeMap<>();
    for (long section : bySection.buckets) {
      byScan
          .computeIfAbsent(SectionId.getScanIndex(section), scan -> LongStream.builder())
          .add(SectionId.getNumber(section));
    }
    Buckets sections = levels.get(0).rollup.sections;
    List<Partition> mismatched = new ArrayList<>();
    for (Map.Entry<Integer, LongStream.Builder> scan : byScan.entrySet()) {
      Partition partition = plan.partitions.get(scan.getKey());
      if (sections == null || requireNonNull(partition.scans.get(0).filter.ranges).isNulls()) {
        mismatched.add(partition);
      } else {
        long[] numbers = scan.getValue().build().toArray();
        mismatched.add(new Partition(partition.getBucketScans(sections, numbers), Buckets.VALUES));
      }
    }
    return mismatched;
  }

  /** A level is stored whole, because the later levels and partitions depend on its result. */
  private ComparisonResult compareLevel(LevelGroupCollector level, Checkpoints checkpoints) {
    String name = "level " + level.rollup.keys.size();
    ComparisonResult result =
        checkpoints.find(name, ComparisonResult.class, level::addGroups).orElse(null);
    if (result == null) {
      result = readLevel(level, checkpoints);
      checkpoints.save(name, result, level.getGroups());
    }
    level.setCounts(result.counts);
    KeyCollector keys = new KeyCollector(plan.spec.mapping, level.rollup.keys);
    for (byte[] chunk : level.getGroups()) {
      for (EncodedDifference difference : EncodedDifference.read(chunk)) {
        if (difference.op != null) {
          keys.add(difference);
        }
      }
    }
    filter = keys.toFilterOrElse(filter);
    return result;
  }

  private ComparisonResult readLevel(LevelGroupCollector level, Checkpoints checkpoints) {
    ComparisonSpec spec = plan.spec.withRollup(level.rollup).withKeyFilter(filter);
    List<ScanSpec> scans =
        plan.getWholeRowScans().stream()
            .map(scan -> scan.withFilter(scan.filter.withKeys(filter)))
            .collect(toList());
    ProgressTracker.Part progress = new ProgressTracker(reporter, 0, 1).startPart(1);
    try (ChunkReassembler<ComparisonResult> response =
        SliceReader.read(
            client,
            plan,
            checkpoints,
            scans,
            reader -> reader.compare(spec, scans, true, progress::update))) {
      response.getChunks().forEach(level::addGroups);
      return response.getTrailer();
    }
  }
}
