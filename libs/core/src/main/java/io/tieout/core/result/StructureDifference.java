package io.tieout.core.result;

import java.util.List;
import java.util.Locale;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A way in which the definition of a target table differs from that of its source. */
public final class StructureDifference {
  /** What differs. */
  public enum Category {
    TYPE,
    NULLABILITY,
    PRIMARY_KEY,
    UNIQUE_KEY,
    FOREIGN_KEY,
    INDEX,
    SEQUENCE;

    /** Such as "primary key". */
    public String getLabel() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  public final Category category;

  /** By the source's names, where it has them. */
  public final List<String> columns;

  /** The source's definition; null if it has none. */
  public final @Nullable String source;

  public final @Nullable String target;

  public StructureDifference(
      Category category, List<String> columns, @Nullable String source, @Nullable String target) {
    this.category = category;
    this.columns = List.copyOf(columns);
    this.source = source;
    this.target = target;
  }
}
