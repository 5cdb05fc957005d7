package io.tieout.reports;

import io.tieout.core.result.ResultHeader;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Numbers as reports show them, the same in every locale. */
public final class NumberFormatter {
  /** A larger scale indicates a float or an average, which is not padded. */
  private static final int MAX_PADDED_SCALE = 6;

  private NumberFormatter() {}

  public static String formatCount(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Such as "1 row" and "1,391 rows". */
  public static String formatCount(long count, String noun) {
    return formatCount(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as "512 B" and "1.5 MB", in powers of 1,024 as in PostgreSQL. */
  public static String formatBytes(long bytes) {
    int exponent = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
    return exponent == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT,
            "%.1f %sB",
            bytes / Math.pow(1024, exponent),
            "kMGTPE".charAt(exponent - 1));
  }

  /** The scale to pad {@code values} to, so that their decimal points align. */
  public static int findScale(Stream<String> values) {
    int maxScale =
        values
            .flatMap(value -> Value.parsePlainNumber(value).stream())
            .mapToInt(BigDecimal::scale)
            .max()
            .orElse(0);
    return maxScale <= MAX_PADDED_SCALE ? maxScale : 0;
  }

  /** The same for the column {@code name}, and at least the scale that it is declared with. */
  public static int findScale(ResultHeader header, String name, Stream<String> values) {
    if (!header.numeric.contains(name)) {
      return 0;
    }
    int declaredScale = header.scales.getOrDefault(name, 0);
    return Math.max(findScale(values), declaredScale <= MAX_PADDED_SCALE ? declaredScale : 0);
  }

  public static @Nullable String pad(@Nullable String value, int maxScale) {
    int scale = Value.parsePlainNumber(value).map(BigDecimal::scale).orElse(maxScale);
    return scale >= maxScale
        ? value
        : value + (scale == 0 ? "." : "") + "0".repeat(maxScale - scale);
  }
}
