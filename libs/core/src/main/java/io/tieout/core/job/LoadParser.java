package io.tieout.core.job;

import java.util.List;
import java.util.Optional;

/** Reads the {@code load} section. */
final class LoadParser {
  private static final List<String> FIELDS =
      List.of(
          "source",
          "target",
          "keys",
          "track",
          "overwrite",
          "exclude",
          "event_time",
          "changes",
          IncrementalOptions.FIELD);

  private LoadParser() {}

  static Optional<Load> parse(YamlField field, DatasetParser datasets) {
    YamlSection load = field.asSection(FIELDS);
    Optional<Dataset> source = load.requireField("source").flatMap(datasets::parse);
    Load.Changes changes = load.findField("changes").map(LoadParser::parseChanges).orElse(null);
    Optional<Target> target =
        load.requireField("target")
            .flatMap(targetField -> new TargetParser(targetField, datasets).parse(changes != null));
    List<SourceText> keys = load.getNames("keys");
    List<SourceText> track = load.findField("track").map(LoadParser::parseTrack).orElse(null);
    List<SourceText> overwrite = load.getNames("overwrite");
    List<SourceText> exclude = load.getNames("exclude");
    SourceText eventTime = load.findText("event_time").orElse(null);
    if (eventTime != null && target.filter(to -> to.writer != Target.Writer.SCD2).isPresent()) {
      load.addError("event_time", "`event_time` requires the writer `scd2`.");
    }
    return source.flatMap(
        from ->
            target.map(
                to -> new Load(from, to, keys, track, overwrite, exclude, changes, eventTime)));
  }

  /** Rejects null: a list with every item commented out would silently track no column. */
  private static List<SourceText> parseTrack(YamlField field) {
    if (field.isNull()) {
      field.addError("`track` has no value. Omit it to track every column, or write [] for none.");
    }
    return field.asNames();
  }

  private static Load.Changes parseChanges(YamlField field) {
    YamlSection changes = field.asSection(List.of("type", "order", "log"));
    return new Load.Changes(
        changes.requireText("type"),
        changes.requireText("order"),
        changes.findText("log").orElse(null));
  }
}
