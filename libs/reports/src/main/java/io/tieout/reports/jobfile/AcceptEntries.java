package io.tieout.reports.jobfile;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.TieoutException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.job.SourceText;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Lists, creates and edits the entries of a job's {@code accept}. */
public final class AcceptEntries {
  private AcceptEntries() {}

  /** Every entry of {@code job}. Those of a suite all name their table. */
  public static List<AcceptedDifference> listEntries(Job job) {
    List<AcceptedDifference> entries = new ArrayList<>();
    job.findCompare().ifPresent(compare -> entries.addAll(compare.accept));
    job.findSuite()
        .ifPresent(
            suite -> {
              entries.addAll(suite.accept);
              suite.tables.forEach(
                  table ->
                      table.compare.accept.forEach(
                          entry -> entries.add(entry.withTable(table.name))));
            });
    return entries;
  }

  /** The entry that matches exactly the difference {@code row}. */
  public static AcceptedDifference createEntry(
      ResultHeader header, Difference row, String reason, @Nullable LocalDate until) {
    List<Integer> columns =
        row.op == Difference.Op.U ? row.changed : listIndexes(header.comparedColumnCount);
    return new AcceptedDifference(
        header.table == null ? null : SourceText.of(header.table),
        selectValues(header.keys, row.key, listIndexes(header.keys.size())),
        row.source == null ? null : selectValues(header.columns, row.source, columns),
        row.target == null ? null : selectValues(header.columns, row.target, columns),
        reason,
        until,
        -1);
  }

  /** Parses an entry's last day. An error names the input as {@code fieldName}. */
  public static LocalDate parseLastDay(String fieldName, String text) {
    LocalDate day =
        AcceptedDifference.parseDate(text)
            .orElseThrow(
                () ->
                    new UserErrorException(
                        fieldName + " must be a date such as 2022-12-31, not `" + text + "`."));
    if (day.isBefore(LocalDate.now(ZoneOffset.UTC))) {
      throw new UserErrorException(fieldName + " must not be in the past, but was " + day + ".");
    }
    return day;
  }

  /**
   * Returns the text of {@code file} with the entries {@code added}, and without its entries {@code
   * removed}.
   */
  public static String editEntries(
      JobFile file, List<AcceptedDifference> added, List<AcceptedDifference> removed) {
    String text =
        file.editAccept(added.stream().map(AcceptEntries::formatEntry).collect(toList()), removed);
    if (text.length() > JobFile.MAX_LENGTH) {
      throw createTooLongError();
    }
    requireEntryCount(text, listEntries(file.getJob()).size() + added.size() - removed.size());
    return text;
  }

  /** Formats {@code entry} in YAML's flow style. */
  static String formatEntry(AcceptedDifference entry) {
    return "{"
        + (entry.table == null ? "" : "table: " + YamlText.toYamlScalar(entry.table.text) + ", ")
        + "key: "
        + YamlText.toYamlMap(entry.key)
        + (entry.source == null ? "" : ", source: " + YamlText.toYamlMap(entry.source))
        + (entry.target == null ? "" : ", target: " + YamlText.toYamlMap(entry.target))
        + ", reason: "
        + YamlText.toYamlScalar(entry.reason)
        + (entry.until == null ? "" : ", until: " + entry.until)
        + "}";
  }

  static UserErrorException createTooLongError() {
    return new UserErrorException(
        "There are too many differences to accept: a job file is limited to "
            + JobFile.MAX_LENGTH
            + " characters. Describe them with `rules`, `where` or `expect: {max_differences: N}`.");
  }

  /** YAML's aliases and merge keys can make an edit of the text invalid, or apply it twice. */
  private static void requireEntryCount(String text, int expectedCount) {
    boolean valid;
    try {
      valid = listEntries(JobFile.parse(text, Map.of()).getJob()).size() == expectedCount;
    } catch (TieoutException e) {
      valid = false;
    }
    if (!valid) {
      throw new UserErrorException(
          "Cannot edit this job's `accept`. Write it without YAML aliases and merge keys.");
    }
  }

  private static Map<String, String> selectValues(
      List<String> names, List<String> cells, List<Integer> indexes) {
    Map<String, String> values = new LinkedHashMap<>();
    indexes.forEach(index -> values.put(names.get(index), cells.get(index)));
    return values;
  }

  private static List<Integer> listIndexes(int count) {
    return IntStream.range(0, count).boxed().collect(toList());
  }
}
