package io.tieout.coordinator.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.reports.CellText;
import io.tieout.reports.RowsHtml;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeySearchTest {
  private static final ResultHeader HEADER =
      new ResultHeader(List.of("code", "amount"), List.of(), List.of("amount"));

  static Stream<String> listKeys() {
    return Stream.of(
        null,
        "NULL",
        "",
        " ",
        "1005",
        "1005 ",
        "\"q\"",
        "a\\b\n",
        "a\u200bb",
        "\udb40\udc41",
        "a…",
        "x".repeat(300));
  }

  @ParameterizedTest
  @MethodSource("listKeys")
  void matchesKeyAsShown(@Nullable String key) {
    String shown = CellText.formatValue(key, RowsHtml.CELL_LENGTH);

    assertThat(matches(shown, key, "7")).isTrue();
    assertThat(matches(shown, "other", "7")).isFalse();
  }

  @Test
  void distinguishesNullFromItsText() {
    assertThat(matches("NULL", "NULL", "7")).isFalse();
    assertThat(matches("\"NULL\"", null, "7")).isFalse();
  }

  @Test
  void ignoresSurroundingSpacesUnlessQuoted() {
    assertThat(matches("1005 ", "1005", "7")).isTrue();
    assertThat(matches("1005 ", "1005 ", "7")).isTrue();
    assertThat(matches("\"1005 \"", "1005", "7")).isFalse();
  }

  @Test
  void ignoresTrailingZerosOnlyInNumbers() {
    assertThat(matches("10.50", "a", "10.5")).isTrue();
    assertThat(matches("10.50", "10.5", "7")).isFalse();
  }

  private static boolean matches(String search, @Nullable String code, String amount) {
    ByteSink terms = new ByteSink();
    new DifferenceIndexEncoder(HEADER)
        .write(
            new Difference(
                Difference.Op.I, Arrays.asList(code, amount), List.of(), List.of(), null),
            terms);
    return new DifferenceFilter(HEADER, "", "", search, false)
        .findMatches(terms.toArray(), 1, new BitSet())
        .get(0);
  }
}
