package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the entries of {@code accept}. */
final class AcceptParser {
  private static final List<String> FIELDS = List.of("key", "source", "target", "reason", "until");
  private static final List<String> SUITE_FIELDS =
      Stream.concat(Stream.of("table"), FIELDS.stream()).collect(toList());

  private AcceptParser() {}

  /** Reads the field {@code accept} of {@code parent}. With {@code needsTable}, that is a suite. */
  static List<AcceptedDifference> parse(YamlSection parent, boolean needsTable) {
    return parent.getItems("accept").stream()
        .map(item -> parseEntry(item, needsTable))
        .collect(toList());
  }

  private static AcceptedDifference parseEntry(YamlField item, boolean needsTable) {
    YamlSection entry = item.asSection(needsTable ? SUITE_FIELDS : FIELDS);
    Map<String, String> source =
        entry.findField("source").map(AcceptParser::parseValues).orElse(null);
    Map<String, String> target =
        entry.findField("target").map(AcceptParser::parseValues).orElse(null);
    if (source == null && target == null) {
      entry.requireOneOf("source", "target");
    } else if (source != null
        && target != null
        && (source.isEmpty() || !source.keySet().equals(target.keySet()))) {
      entry.addError(
          "target",
          "`source` and `target` must each have the values of all the columns that differ.");
    }
    return new AcceptedDifference(
        needsTable ? entry.requireText("table") : null,
        entry.requireField("key").map(AcceptParser::parseValues).orElse(Map.of()),
        source,
        target,
        entry.requireText("reason").text,
        entry.findField("until").flatMap(AcceptParser::parseDate).orElse(null),
        item.value.getStartMark().getIndex());
  }

  private static Map<String, String> parseValues(YamlField field) {
    Map<String, String> values = new LinkedHashMap<>();
    for (YamlField entry : field.asEntries()) {
      values.put(entry.name.text, entry.isNull() ? null : entry.asScalar().orElse(""));
    }
    return values;
  }

  private static Optional<LocalDate> parseDate(YamlField field) {
    Optional<String> text = field.asText().map(input -> input.text);
    Optional<LocalDate> date = text.flatMap(AcceptedDifference::parseDate);
    if (text.isPresent() && date.isEmpty()) {
      field.addValueError("a date such as 2022-12-31", text.get());
    }
    return date;
  }
}
