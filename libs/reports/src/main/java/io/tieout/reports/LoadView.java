package io.tieout.reports;

import static io.tieout.reports.NumberFormatter.formatCount;

import io.tieout.core.cell.InferredSetting;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.result.LoadSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

final class LoadView implements SummaryView {
  private final LoadSummary load;

  LoadView(LoadSummary load) {
    this.load = load;
  }

  @Override
  public String getVerdict() {
    if (load.pendingLogRows > 0) {
      return "DRY RUN: "
          + formatCount(load.pendingLogRows, "row")
          + " of the log would be applied. Nothing was written.";
    }
    if (load.isUndo) {
      String rows = formatCount(load.countChanges(), "row");
      return load.dryRun
          ? "DRY RUN: undoing the run as of "
              + load.changeTime
              + " would change "
              + rows
              + ". Nothing was written."
          : "UNDONE: the run as of " + load.changeTime + ", by changing " + rows + ".";
    }
    String description = formatCount(load.countChanges(), "change") + " as of " + load.changeTime;
    if (load.dryRun) {
      return "DRY RUN: " + description + ". Nothing was written.";
    }
    return load.countChanges() == 0
        ? "UP TO DATE: nothing changed."
        : "LOADED: " + description + ".";
  }

  @Override
  public List<String> getCaveats() {
    return load.refusal == null
        ? List.of()
        : List.of("A real run would be refused. " + load.refusal);
  }

  @Override
  public List<String> describePatterns() {
    List<String> sentences = new ArrayList<>(InferredSetting.formatSentences(load.inferred));
    load.findIncremental()
        .ifPresent(result -> sentences.add(CellText.formatName(result.formatSentence())));
    load.notes.forEach(note -> sentences.add(CellText.formatName(note)));
    return sentences;
  }

  @Override
  public List<LabeledValue> getCounts() {
    if (load.pendingLogRows > 0) {
      return List.of(new LabeledValue("Log rows to apply", load.pendingLogRows));
    }
    List<LabeledValue> counts =
        new ArrayList<>(
            List.of(
                new LabeledValue("Inserted", load.inserted),
                new LabeledValue("Updated", load.updated),
                new LabeledValue("Deleted", load.deleted)));
    if (!load.isUndo) {
      counts.add(new LabeledValue("Unchanged", load.unchanged));
    }
    return counts;
  }

  @Override
  public String renderDetails(
      Function<String, Optional<String>> columnLink,
      BiFunction<DrillDownLevel, DrillDownLevel.Group, Optional<Markup>> groupRows) {
    Markup html = new Markup();
    if (!load.ddl.isEmpty()) {
      html.add("<section><h2>{}</h2>", ReportMessages.getDdlHeading(load.dryRun));
      html.add("<pre>{};</pre></section>\n", String.join(";\n", load.ddl));
    }
    return html.toString();
  }
}
