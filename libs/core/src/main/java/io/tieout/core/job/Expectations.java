package io.tieout.core.job;

import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The {@code expect} section of a comparison or a suite. */
public final class Expectations {
  public static final Expectations NONE = new Expectations(0, null);

  /** The fewest rows that each side may have. */
  public final long minRows;

  /** A percentage is of the rows of the larger side. Null if no difference is allowed. */
  public final @Nullable CountLimit maxDifferences;

  private Expectations(long minRows, @Nullable CountLimit maxDifferences) {
    this.minRows = minRows;
    this.maxDifferences = maxDifferences;
  }

  /** Reads the field {@code expect} of {@code parent}, and of its fallback for what that omits. */
  static Expectations parse(YamlSection parent) {
    YamlSection expect = parent.getMergedSection("expect", List.of("min_rows", "max_differences"));
    return new Expectations(
        expect.findField("min_rows").map(Expectations::parseRowCount).orElse(0L),
        expect.findField("max_differences").flatMap(CountLimit::parse).orElse(null));
  }

  private static long parseRowCount(YamlField field) {
    String text = field.asText().map(input -> input.text).orElse("0");
    if (text.matches("\\d{1,18}")) {
      return Long.parseLong(text);
    }
    field.addValueError("a number of rows", text);
    return 0;
  }
}
