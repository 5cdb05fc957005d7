package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.error.Suggestion;
import io.tieout.core.error.UserErrorException;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The rows of one side: a table or a query, and the steps that transform it. */
public final class Dataset {
  /** The connection's name. */
  public final SourceText connection;
  /** Exactly one of {@code table} and {@code query} is set, except in a {@link Suite}. */
  public final @Nullable SourceText table;

  public final @Nullable SourceText query;
  /** Never empty: the dataset's own fields make the first step, its {@code steps} the rest. */
  public final List<Step> steps;

  public final FileOptions files;
  /** The job accepts that row-level security policies filter the rows. */
  public final boolean rowSecurity;

  /** Creates a dataset with no file options. */
  public Dataset(
      SourceText connection,
      @Nullable SourceText table,
      @Nullable SourceText query,
      List<Step> steps) {
    this(connection, table, query, steps, FileOptions.NONE, false);
  }

  public Dataset(
      @JsonProperty("connection") SourceText connection,
      @JsonProperty("table") @Nullable SourceText table,
      @JsonProperty("query") @Nullable SourceText query,
      @JsonProperty("steps") List<Step> steps,
      @JsonProperty("files") FileOptions files,
      @JsonProperty("rowSecurity") boolean rowSecurity) {
    this.connection = connection;
    this.table = table;
    this.query = query;
    this.steps = List.copyOf(steps);
    this.files = files;
    this.rowSecurity = rowSecurity;
  }

  /** A table's rows, all of them or those that meet a condition. */
  public static Dataset ofTable(String connection, @Nullable String table, @Nullable String where) {
    SourceText condition = where == null ? null : SourceText.of(where);
    Step step = new Step(Step.FIRST, List.of(), condition, List.of(), false, null);
    return new Dataset(
        SourceText.of(connection),
        table == null ? null : SourceText.of(table),
        null,
        List.of(step));
  }

  /** Returns this dataset without the steps that follow {@code step}. */
  public Dataset truncateAfter(String step) {
    List<String> names = steps.stream().map(candidate -> candidate.name).collect(toList());
    if (!names.contains(step)) {
      throw new UserErrorException(
          String.format("There is no step `%s`: the steps are %s.", step, String.join(", ", names))
              + Suggestion.suggestName(step, names));
    }
    return new Dataset(
        connection, table, query, steps.subList(0, names.indexOf(step) + 1), files, rowSecurity);
  }

  public Dataset withTable(SourceText newTable) {
    return new Dataset(connection, newTable, null, steps, files, rowSecurity);
  }

  public Dataset withStep(Step step) {
    List<Step> newSteps = new ArrayList<>(steps);
    newSteps.add(step);
    return new Dataset(connection, table, query, newSteps, files, rowSecurity);
  }

  public Dataset withFiles(FileOptions options) {
    return new Dataset(connection, table, query, steps, options, rowSecurity);
  }

  public Dataset withRowSecurity(boolean accepted) {
    return new Dataset(connection, table, query, steps, files, accepted);
  }

  /** The dataset's name in error messages. */
  public String getLabel() {
    return table != null ? "`" + table + "`" : "the query on `" + connection + "`";
  }
}
