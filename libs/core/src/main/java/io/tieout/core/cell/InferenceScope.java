package io.tieout.core.cell;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Which columns of a dataset's files get their formats inferred, at the cost of a scan. */
public final class InferenceScope {
  public static final InferenceScope ALL = new InferenceScope(null, false, false);

  /** A load stores what it parses, so it does not assume the century of a two-digit year. */
  public static final InferenceScope LOAD = new InferenceScope(null, true, false);

  /** Beside those that the dataset's SQL computes with; null for all. */
  private final @Nullable List<String> columns;

  public final boolean requiresCentury;

  /** Whether a sample may decide the formats. The scans then verify them. */
  public final boolean isSampled;

  InferenceScope(
      @JsonProperty("columns") @Nullable List<String> columns,
      @JsonProperty("requiresCentury") boolean requiresCentury,
      @JsonProperty("sampled") boolean isSampled) {
    this.isSampled = isSampled;
    this.columns = columns;
    this.requiresCentury = requiresCentury;
  }

  /** {@code columns} are named as in the files. */
  public static InferenceScope of(List<String> columns, boolean isSampled) {
    return new InferenceScope(List.copyOf(columns), false, isSampled);
  }

  public boolean includes(String column) {
    return columns == null || columns.contains(column);
  }
}
