package io.tieout.core.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A limit that is a count, or a percentage of a number of rows. */
public final class CountLimit {
  private static final Pattern LIMIT =
      Pattern.compile("(\\d{1,18})|(100|\\d\\d?(?:\\.\\d{1,9})?) ?%");

  public final BigDecimal amount;

  /** The amount is a percentage, not a count. */
  public final boolean percent;

  public CountLimit(
      @JsonProperty("amount") BigDecimal amount, @JsonProperty("percent") boolean percent) {
    this.amount = amount;
    this.percent = percent;
  }

  static Optional<CountLimit> parse(YamlField field) {
    String text = field.asText().map(input -> input.text).orElse("0");
    Optional<CountLimit> limit = parse(text);
    if (limit.isEmpty()) {
      field.addValueError("a count such as 500 or a percentage such as 10%", text);
    }
    return limit;
  }

  /** Empty if {@code text} is neither a count nor a percentage. */
  public static Optional<CountLimit> parse(String text) {
    Matcher limit = LIMIT.matcher(text);
    if (!limit.matches()) {
      return Optional.empty();
    }
    boolean percent = limit.group(1) == null;
    return Optional.of(new CountLimit(new BigDecimal(limit.group(percent ? 2 : 1)), percent));
  }

  /** The greatest count within the limit, where 100% is {@code rowCount}. */
  public long getMaxCount(long rowCount) {
    return (percent ? amount.multiply(BigDecimal.valueOf(rowCount)).movePointLeft(2) : amount)
        .longValue();
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (percent ? "%" : "");
  }
}
