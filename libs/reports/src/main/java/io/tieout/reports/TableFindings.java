package io.tieout.reports;

import static io.tieout.reports.NumberFormatter.formatCount;

import io.tieout.core.result.StructureDifference;
import io.tieout.core.result.TableResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Sentences on one table of a suite, which all report formats share. */
public final class TableFindings {
  private TableFindings() {}

  /** What is wrong with {@code table}, apart from its rows. */
  public static List<String> describeFindings(TableResult table) {
    List<String> sentences = new ArrayList<>();
    if (table.failure != null) {
      sentences.add(table.failure.message);
    }
    if (table.summary != null) {
      sentences.addAll(SummaryView.of(table.summary).describeUnmatchedColumns());
      SignOffText.describeTooFewRows(table.summary.signOff.expected, table.summary.getAllCounts())
          .ifPresent(phrase -> sentences.add("Too few rows: " + phrase + "."));
    }
    table.structure.forEach(difference -> sentences.add(describeStructure(difference)));
    return sentences;
  }

  /** What remains wrong with {@code table} once its rows are repaired or accepted. */
  public static List<String> describeRemainingFindings(TableResult table) {
    return table.summary == null ? List.of(getVerdict(table)) : describeFindings(table);
  }

  /** The verdict on {@code table} alone. */
  public static String getVerdict(TableResult table) {
    if (table.summary == null) {
      return table.failure != null
          ? "FAILED."
          : "DIFFERENT: the table is " + table.outcome.getLabel().replace("in ", "in the ") + ".";
    }
    return table.summary.isMatch() && !table.structure.isEmpty()
        ? "DIFFERENT: " + formatCount(table.structure.size(), "structure difference") + "."
        : SummaryView.of(table.summary).getVerdict();
  }

  /** Such as "Structure: nullability of name: not null in the source, null in the target." */
  private static String describeStructure(StructureDifference difference) {
    String label = difference.category.getLabel();
    // The definition of a key starts with its kind and its columns.
    boolean isKey =
        Stream.of(difference.source, difference.target)
            .filter(Objects::nonNull)
            .anyMatch(definition -> definition.startsWith(label + " ("));
    String subject = isKey ? "" : label + " of " + CellText.formatNames(difference.columns) + ": ";
    return String.format(
        "Structure: %s%s in the source, %s in the target.",
        subject, formatDefinition(difference.source), formatDefinition(difference.target));
  }

  private static String formatDefinition(@Nullable String definition) {
    return definition == null ? "none" : CellText.formatName(definition);
  }
}
