package io.tieout.core.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The {@code limits} section of a job. */
public final class JobLimits {
  public static final JobLimits NONE = new JobLimits(Map.of());

  private static final List<String> FIELDS =
      List.of("sessions", "rows_per_second", "max_replica_lag");
  private static final int MAX_SESSIONS = 1000;
  private static final int MAX_ROWS_PER_SECOND = 1_000_000_000;

  private final Map<String, SourceLimits> byConnection;

  public JobLimits(Map<String, SourceLimits> byConnection) {
    this.byConnection = Map.copyOf(byConnection);
  }

  /** {@code connections} are those that the job reads. */
  static JobLimits parse(List<YamlField> entries, List<String> connections) {
    Map<String, SourceLimits> byConnection = new HashMap<>();
    for (YamlField entry : entries) {
      String name = entry.name.text;
      if (connections.stream().noneMatch(used -> ConnectionsSection.isSameName(used, name))) {
        entry.addError(
            String.format(
                "`limits` has an entry %s, but the job reads no such connection. Its connections are %s.",
                entry.getLabel(), String.join(", ", connections)));
      } else if (byConnection.keySet().stream()
          .anyMatch(earlier -> ConnectionsSection.isSameName(earlier, name))) {
        entry.addError("`limits` has two entries for the connection " + entry.getLabel() + ".");
      } else {
        YamlSection limits = entry.asSection(FIELDS);
        byConnection.put(
            name,
            new SourceLimits(
                limits.findField("sessions").map(field -> field.asCount(MAX_SESSIONS)).orElse(0),
                limits
                    .findField("rows_per_second")
                    .map(field -> field.asCount(MAX_ROWS_PER_SECOND))
                    .orElse(0),
                limits.findField("max_replica_lag").map(YamlField::asDuration).orElse(null)));
      }
    }
    return new JobLimits(byConnection);
  }

  public SourceLimits get(SourceText connection) {
    return byConnection.entrySet().stream()
        .filter(entry -> ConnectionsSection.isSameName(entry.getKey(), connection.text))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(SourceLimits.NONE);
  }

  /** The lowest rate of any session; empty if no connection limits its rate. */
  public OptionalDouble findLowestSessionRate() {
    return byConnection.values().stream()
        .mapToDouble(SourceLimits::getRowsPerSessionSecond)
        .filter(rate -> rate > 0)
        .min();
  }
}
