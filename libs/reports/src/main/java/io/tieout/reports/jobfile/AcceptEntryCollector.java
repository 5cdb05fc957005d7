package io.tieout.reports.jobfile;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.job.JobFile;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.reports.DifferenceSink;
import io.tieout.reports.FirstDifferences;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Turns each difference that it receives into an entry of {@code accept}. */
public final class AcceptEntryCollector implements DifferenceSink {
  private final String reason;
  private final @Nullable LocalDate until;
  private final Map<ResultHeader, FirstDifferences> tables = new LinkedHashMap<>();
  private long textLength;

  public AcceptEntryCollector(String reason, @Nullable LocalDate until) {
    this.reason = reason;
    this.until = until;
  }

  /** Throws once the entries would exceed the length of a job file. */
  @Override
  public void add(ResultHeader header, List<Difference> batch) {
    for (Difference row : batch) {
      textLength += AcceptEntries.formatEntry(createEntry(header, row)).length();
      if (textLength > JobFile.MAX_LENGTH) {
        throw AcceptEntries.createTooLongError();
      }
      tables
          .computeIfAbsent(
              header, unused -> new FirstDifferences(header, Integer.MAX_VALUE, Long.MAX_VALUE))
          .offer(row);
    }
  }

  /** Sorted by table and key, so that the same differences give the same text. */
  public List<AcceptedDifference> getEntries() {
    return tables.values().stream()
        .sorted(comparing(table -> Objects.toString(table.header.table, "")))
        .flatMap(table -> table.getSorted().stream().map(row -> createEntry(table.header, row)))
        .collect(toList());
  }

  private AcceptedDifference createEntry(ResultHeader header, Difference row) {
    return AcceptEntries.createEntry(header, row, reason, until);
  }
}
