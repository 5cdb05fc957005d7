package io.tieout.core.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.cell.InferenceScope;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.Variable;
import java.util.List;

/** A dataset with the values of its variables. */
public final class DatasetQuery {
  /** Unique to one side of one run; the extractors' cache key for the dataset. */
  public final String id;

  public final Dataset dataset;
  public final List<Variable> variables;
  /** The id of the database snapshot to read in; empty to read the current state. */
  public final String snapshot;

  public final InferenceScope inference;

  public DatasetQuery(String id, Dataset dataset, List<Variable> variables, String snapshot) {
    this(id, dataset, variables, snapshot, InferenceScope.ALL);
  }

  DatasetQuery(
      @JsonProperty("id") String id,
      @JsonProperty("dataset") Dataset dataset,
      @JsonProperty("variables") List<Variable> variables,
      @JsonProperty("snapshot") String snapshot,
      @JsonProperty("inference") InferenceScope inference) {
    this.inference = inference;
    this.id = id;
    this.dataset = dataset;
    this.variables = List.copyOf(variables);
    this.snapshot = snapshot;
  }

  public DatasetQuery withSnapshot(String newSnapshot) {
    return new DatasetQuery(id, dataset, variables, newSnapshot, inference);
  }

  /** Only for a query that has not been sent, since extractors cache a dataset by its id. */
  public DatasetQuery withInference(InferenceScope scope) {
    return new DatasetQuery(id, dataset, variables, snapshot, scope);
  }
}
