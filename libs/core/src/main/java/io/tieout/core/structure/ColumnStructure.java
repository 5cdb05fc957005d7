package io.tieout.core.structure;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The declaration of a column. */
public final class ColumnStructure {
  public final String name;

  /** In its engine's syntax. Equal types of one engine have equal text. */
  public final String type;

  public final TypeCapacity capacity;
  public final boolean nullable;

  /** A sequence, an identity or an auto-increment counter provides its default. */
  public final boolean sequenced;

  /** If its sequence was checked and is behind the column, the values that show this; else null. */
  public final @Nullable String sequenceLag;

  public ColumnStructure(
      @JsonProperty("name") String name,
      @JsonProperty("type") String type,
      @JsonProperty("capacity") TypeCapacity capacity,
      @JsonProperty("nullable") boolean nullable,
      @JsonProperty("sequenced") boolean sequenced,
      @JsonProperty("sequenceLag") @Nullable String sequenceLag) {
    this.name = name;
    this.type = type;
    this.capacity = capacity;
    this.nullable = nullable;
    this.sequenced = sequenced;
    this.sequenceLag = sequenceLag;
  }
}
