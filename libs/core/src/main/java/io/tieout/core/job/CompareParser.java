package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the {@code compare} section. */
final class CompareParser {
  static final List<String> FIELDS =
      List.of(
          "source",
          "target",
          "keys",
          "exclude",
          "display",
          "rules",
          "drill_down",
          "totals_only",
          "recheck",
          "accept",
          "expect");
  private static final int MAX_RECHECKS = 100;

  private CompareParser() {}

  static Optional<Compare> parse(YamlField field, DatasetParser datasets) {
    YamlSection compare =
        field.asSection(
            Stream.concat(FIELDS.stream(), Stream.of(IncrementalOptions.FIELD)).collect(toList()));
    Optional<Dataset> source = compare.requireField("source").flatMap(datasets::parse);
    Optional<Dataset> target = compare.requireField("target").flatMap(datasets::parse);
    // A missing dataset must not hide the errors of the other fields.
    Dataset placeholder = Dataset.ofTable("", "", null);
    Compare parsed = parseFields(compare, source.orElse(placeholder), target.orElse(placeholder));
    return source.isEmpty() || target.isEmpty() ? Optional.empty() : Optional.of(parsed);
  }

  /** Reads every field of {@code compare} except its datasets. */
  static Compare parseFields(YamlSection compare, Dataset source, Dataset target) {
    List<SourceText> keys = compare.getNames("keys");
    List<SourceText> exclude = compare.getNames("exclude");
    List<SourceText> display = compare.getNames("display");
    List<Rule> rules =
        compare.getEntries("rules").stream().map(RuleParser::parse).collect(toList());
    List<SourceText> drillDown = compare.getNames("drill_down");
    boolean totalsOnly = compare.getBoolean("totals_only");
    if (totalsOnly && drillDown.isEmpty()) {
      compare.addError(
          "totals_only", "`totals_only` needs `drill_down`: the key columns to total by.");
    }
    Recheck recheck = compare.findField("recheck").map(CompareParser::parseRecheck).orElse(null);
    return new Compare(
        source,
        target,
        keys,
        List.of(),
        exclude,
        display,
        rules,
        drillDown,
        totalsOnly,
        recheck,
        AcceptParser.parse(compare, false),
        Expectations.parse(compare));
  }

  private static Recheck parseRecheck(YamlField field) {
    YamlSection recheck = field.asSection(List.of("after", "times"));
    return new Recheck(
        recheck.requireField("after").map(YamlField::asDuration).orElse(Duration.ZERO),
        recheck.findField("times").map(times -> times.asCount(MAX_RECHECKS)).orElse(1));
  }
}
