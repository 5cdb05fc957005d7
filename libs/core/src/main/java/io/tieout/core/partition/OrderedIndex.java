package io.tieout.core.partition;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** The leading columns of an index, as far as a table can be divided by their ranges. */
public final class OrderedIndex {
  /** One column of the index. */
  public static final class KeyPart {
    /** The table column's name. */
    public final String name;
    /** Columns with the same non-empty ordering sort equal values alike, in any two databases. */
    public final String ordering;
    /** The positions of the dataset's columns that hold its value. */
    public final List<Integer> positions;

    public KeyPart(
        @JsonProperty("name") String name,
        @JsonProperty("ordering") String ordering,
        @JsonProperty("positions") List<Integer> positions) {
      this.name = name;
      this.ordering = ordering;
      this.positions = List.copyOf(positions);
    }
  }

  public final List<KeyPart> parts;
  /** No two rows have the same values in all of {@link #parts}. */
  public final boolean unique;
  /** The rows are stored in about this order, so that a range costs no more than its pages. */
  public final boolean clustered;

  public OrderedIndex(
      @JsonProperty("parts") List<KeyPart> parts,
      @JsonProperty("unique") boolean unique,
      @JsonProperty("clustered") boolean clustered) {
    this.parts = List.copyOf(parts);
    this.unique = unique;
    this.clustered = clustered;
  }

  /** The names of the first {@code count} columns. */
  public List<String> getNames(int count) {
    return parts.stream().limit(count).map(part -> part.name).collect(toList());
  }
}
