package io.tieout.coordinator.persistence;

import static java.util.stream.Collectors.toList;

import io.tieout.core.result.ResultHeader;
import io.tieout.core.value.Value;
import io.tieout.reports.CellText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Translates a key, as a user types or copies it from a report, into search terms. */
final class KeySearch {
  private KeySearch() {}

  /**
   * Returns the terms of which a matching difference contains at least one. {@code text} is a value
   * as {@link CellText} shows it, or a prefix if it ends in {@code *} or in an ellipsis.
   */
  static List<byte[]> encodeAlternatives(ResultHeader header, String text) {
    String stripped = text.strip();
    if (stripped.equals(CellText.NULL)) {
      return IntStream.range(0, header.keys.size())
          .mapToObj(index -> DifferenceIndexEncoder.encodeKey(index, null))
          .collect(toList());
    }
    if (stripped.endsWith("*")) {
      String prefix = stripped.substring(0, stripped.length() - 1);
      return List.of(
          DifferenceIndexEncoder.encodeKeyPrefix(CellText.parseQuoted(prefix).orElse(prefix)));
    }
    Optional<String> quoted = CellText.parseQuoted(stripped);
    String value = quoted.orElse(stripped);
    List<byte[]> terms = new ArrayList<>();
    terms.add(
        value.endsWith(CellText.ELLIPSIS)
            ? DifferenceIndexEncoder.encodeKeyPrefix(value.substring(0, value.length() - 1))
            : DifferenceIndexEncoder.encodeAnyKey(value));
    if (quoted.isEmpty() && !text.equals(value)) {
      terms.add(DifferenceIndexEncoder.encodeAnyKey(text));
    }
    // A number is stored without trailing zeros. The text 10.5 must not match 10.50.
    Value.parsePlainNumber(value)
        .map(number -> number.stripTrailingZeros().toPlainString())
        .filter(number -> !number.equals(value))
        .ifPresent(
            number ->
                IntStream.range(0, header.keys.size())
                    .filter(index -> header.numeric.contains(header.keys.get(index)))
                    .forEach(index -> terms.add(DifferenceIndexEncoder.encodeKey(index, number))));
    return terms;
  }
}
