package io.tieout.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.reports.CellText;
import io.tieout.reports.terminal.Terminal;
import io.tieout.reports.terminal.TextTable;
import io.tieout.reports.terminal.TextTable.TextColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A server's jobs and runs as tables. Times are in UTC. */
public final class ServerListFormatter {
  private ServerListFormatter() {}

  public static List<String> formatJobs(JsonNode jobs, Terminal terminal) {
    if (jobs.isEmpty()) {
      return List.of("No job is stored. `tieout jobs submit JOB.yaml` stores one.");
    }
    return TextTable.formatTable(
        List.of(
            buildColumn("name", jobs, job -> job.path("name").asText()),
            buildColumn("runs", jobs, ServerListFormatter::formatSchedule),
            buildColumn("next (UTC)", jobs, job -> formatTime(job, "next_run_at")),
            buildColumn("last outcome", jobs, job -> job.path("last_outcome").asText()),
            buildColumn("last success (UTC)", jobs, job -> formatTime(job, "last_success_at"))),
        terminal);
  }

  public static List<String> formatRuns(JsonNode runs, Terminal terminal) {
    if (runs.isEmpty()) {
      return List.of("There are no runs.");
    }
    return TextTable.formatTable(
        List.of(
            buildColumn("id", runs, run -> run.path("id").asText()),
            buildColumn("name", runs, run -> run.path("name").asText()),
            buildColumn("state", runs, ServerListFormatter::formatState),
            buildColumn("submitted (UTC)", runs, run -> formatTime(run, "submitted_at")),
            buildColumn("ended (UTC)", runs, run -> formatTime(run, "ended_at")),
            buildColumn("started by", runs, run -> run.path("started_by").asText())),
        terminal);
  }

  /** Returns a valid job file: the job's text, followed by its metadata as comments. */
  public static List<String> formatJob(JsonNode job) {
    List<String> lines =
        job.path("job").asText().lines().collect(Collectors.toCollection(ArrayList::new));
    lines.add("# Runs: " + formatSchedule(job));
    job.path("variables")
        .fields()
        .forEachRemaining(
            entry ->
                lines.add(
                    CellText.formatName(
                        "# With --var " + entry.getKey() + "=" + entry.getValue().asText())));
    String saved = job.path("saved_by").asText() + " at " + formatTime(job, "saved_at");
    lines.add(
        CellText.formatName(
            "# Version " + job.path("version").asText() + ", saved by " + saved + " UTC"));
    return lines;
  }

  public static String formatSaved(JsonNode job) {
    String next = formatTime(job, "next_run_at");
    return "Stored "
        + job.path("name").asText()
        + ". It runs "
        + (next.isEmpty() ? formatSchedule(job) : "next at " + next + " UTC")
        + ".";
  }

  public static String formatState(JsonNode run) {
    return run.path("outcome").asText(run.path("status").asText().toLowerCase(Locale.ROOT));
  }

  private static String formatSchedule(JsonNode job) {
    String schedule = formatTrigger(job);
    return job.path("paused").asBoolean() ? schedule + " (paused)" : schedule;
  }

  private static String formatTrigger(JsonNode job) {
    if (job.has("schedule")) {
      return job.path("schedule").asText() + " " + job.path("time_zone").asText();
    }
    return job.path("follow").asBoolean() ? "as its log grows" : "on request";
  }

  private static String formatTime(JsonNode object, String field) {
    return object.path(field).asText().replace('T', ' ').replaceFirst("(\\.\\d+)?Z$", "");
  }

  private static TextColumn buildColumn(
      String heading, JsonNode rows, Function<JsonNode, String> cell) {
    TextColumn column = TextTable.createColumn(heading, false);
    rows.forEach(row -> column.add(CellText.formatName(cell.apply(row))));
    return column;
  }
}
