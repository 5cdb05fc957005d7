package io.tieout.reports.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.equality.BitStrings;
import io.tieout.core.equality.Normalizer;
import io.tieout.core.equality.TextParser;
import io.tieout.core.job.Rule;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.time.LocalTime;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Turns one column's source values into those that the target must hold to equal them. */
final class ValueConverter {
  private final ColumnPair pair;
  private final Column source;
  private final Column target;
  private final boolean mapped;
  private final Normalizer normalizer;

  ValueConverter(ColumnPair pair) {
    Rule rule = pair.rule;
    this.source = pair.source;
    this.target = pair.target;
    this.mapped = !rule.map.isEmpty();
    if (mapped && (rule.trim || rule.ignoreCase)) {
      throw SqlReport.createError(
          "the rule for `" + source.name + "` has `map` together with `trim` or `ignore_case`.");
    }
    // The other rules define equality, and do not convert values.
    Rule mapping = new Rule(rule.column, null, null, false, false, false, null, rule.map);
    this.normalizer = new Normalizer(new ColumnPair(source, target, mapping), Side.SOURCE);
    this.pair = pair;
  }

  /** Whether a source key determines the exact representation of the equal target key. */
  static boolean isExact(ColumnPair pair) {
    LogicalType from = pair.source.kind;
    LogicalType to = pair.target.kind;
    return !isLenient(pair.rule) && to != LogicalType.JSON && (!to.isText() || from.isText());
  }

  /** Whether {@code rule} treats different values as equal, other than by a tolerance. */
  static boolean isLenient(Rule rule) {
    return rule.trim || rule.ignoreCase || rule.emptyIsNull || rule.precision != null;
  }

  /** Whether {@code text} has a time of day that the target's DATE cannot store. */
  boolean dropsTime(String text) {
    if (target.kind != LogicalType.DATE || source.kind == LogicalType.DATE) {
      return false;
    }
    Value value = normalizer.apply(TextParser.parse(text, source.kind));
    return value instanceof Value.TimestampValue
        && !((Value.TimestampValue) value).utc.toLocalTime().equals(LocalTime.MIDNIGHT);
  }

  /** Both values are in their output form. */
  @Nullable String apply(@Nullable String text) {
    if (text == null || (source.hasCells() && text.isEmpty() && !mapped)) {
      return null;
    }
    if (source.kind == LogicalType.TEXT && Value.BinaryValue.isUndecodableText(text)) {
      throw SqlReport.createError(
          String.format(
              "a value of `%s` has no Unicode form: its bytes are %s.",
              source.name, text.substring(1)));
    }
    if (!mapped && (source.kind == target.kind || target.kind == LogicalType.JSON)) {
      return text;
    }
    if (source.kind == LogicalType.UUID && target.kind == LogicalType.BINARY) {
      return text.replace("-", "");
    }
    Value value =
        normalizer.apply(
            source.kind == LogicalType.BINARY
                ? new Value.BinaryValue(decodeHex(text))
                : TextParser.parse(text, source.kind));
    if (target.kind.isText()) {
      return value instanceof Value.BinaryValue
          ? new String(((Value.BinaryValue) value).bytes, UTF_8)
          : value.isNull() ? null : BitStrings.renderForTarget(value, pair);
    }
    // As a boolean, 2 would become true, which it does not equal.
    return value.render(target.kind == LogicalType.BOOLEAN ? LogicalType.INTEGER : target.kind);
  }

  private static byte[] decodeHex(String hex) {
    byte[] bytes = new byte[hex.length() / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(hex, 2 * i, 2 * i + 2, 16);
    }
    return bytes;
  }
}
