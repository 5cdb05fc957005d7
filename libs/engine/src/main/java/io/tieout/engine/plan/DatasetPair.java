package io.tieout.engine.plan;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.cell.InferenceScope;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Variable;
import io.tieout.core.partition.RangeBoundaries;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.dispatch.Parallel;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The two datasets of a comparison, as their extractors described them. */
public final class DatasetPair {
  private final List<DatasetQuery> queries;
  private final List<DatasetMetadata> metadataList;

  public DatasetPair(
      @JsonProperty("queries") List<DatasetQuery> queries,
      @JsonProperty("metadata") List<DatasetMetadata> metadataList) {
    this.queries = List.copyOf(queries);
    this.metadataList = List.copyOf(metadataList);
  }

  /** The columns of files lack their formats, until {@link FormatInference} adds them. */
  public static DatasetPair describe(
      WorkerClient client,
      Dataset source,
      Dataset target,
      List<Variable> variables,
      boolean isSampled) {
    List<DatasetQuery> queries =
        Stream.of(source, target)
            .map(
                dataset ->
                    client
                        .createQuery(dataset, variables)
                        .withInference(InferenceScope.of(List.of(), isSampled)))
            .collect(toList());
    return new DatasetPair(
        queries, Parallel.map(queries, 2, query -> fetchMetadata(client, query)));
  }

  public static DatasetMetadata fetchMetadata(WorkerClient client, DatasetQuery query) {
    return client.request(id -> new Task.Describe(id, query), Reply.Described.class).metadata;
  }

  public DatasetQuery getQuery(Side side) {
    return queries.get(side.ordinal());
  }

  public DatasetMetadata getMetadata(Side side) {
    return metadataList.get(side.ordinal());
  }

  public boolean mayHaveSampledFormats() {
    return getQuery(Side.SOURCE).inference.isSampled && anyMatch(DatasetMetadata::isFiles);
  }

  /** What was inferred for the files of both sides. */
  public List<InferredSetting> listInferred() {
    return metadataList.stream().flatMap(metadata -> metadata.inferred.stream()).collect(toList());
  }

  public SourceText getConnection(Side side) {
    return getQuery(side).dataset.connection;
  }

  /**
   * Returns {@code client} as it reads these datasets: in one snapshot, if they are in one
   * database.
   */
  public WorkerClient shareSnapshots(WorkerClient client) {
    return client.withSharedSnapshots(
        List.of(getConnection(Side.SOURCE), getConnection(Side.TARGET)), metadataList);
  }

  /** The concurrency of the side with more extractors. */
  public int getMaxConcurrency(WorkerClient client) {
    int source = client.getConcurrency(getConnection(Side.SOURCE));
    return Math.max(1, Math.max(source, client.getConcurrency(getConnection(Side.TARGET))));
  }

  /** The number of scans of each side that can run at once. Sides on one connection share it. */
  public int getPairConcurrency(WorkerClient client) {
    boolean shared = getConnection(Side.SOURCE).text.equals(getConnection(Side.TARGET).text);
    return shared ? (getMaxConcurrency(client) + 1) / 2 : getMaxConcurrency(client);
  }

  String getLabel(Side side) {
    String sideName = side.select("source", "target");
    return "the " + sideName + ", " + getQuery(side).dataset.getLabel() + ",";
  }

  public List<ScanSpec> createFullScans() {
    return List.of(createFullScan(Side.SOURCE), createFullScan(Side.TARGET));
  }

  ScanSpec createFullScan(Side side) {
    return new ScanSpec(side, getQuery(side), -1, ScanFilter.ALL, false);
  }

  ScanSpec createScan(Side side, RangeBoundaries boundaries) {
    return createFullScan(side).withFilter(ScanFilter.of(boundaries));
  }

  boolean anyMatch(Predicate<DatasetMetadata> test) {
    return metadataList.stream().anyMatch(test);
  }
}
