package io.tieout.coordinator.console.editor;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import io.tieout.coordinator.console.ConsoleTimes;
import io.tieout.coordinator.console.JobRevisions;
import io.tieout.coordinator.job.JobDefinition;
import io.tieout.coordinator.job.Schedule;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.StoredRequest;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The difference between the editor's job and the one that was stored while it was open. */
public final class EditConflict {
  private static final int CONTEXT_LINES = 2;

  /** A unified diff starts with the two files' names. */
  private static final int HEADER_LINES = 2;

  /** A line of the unified diff. */
  public static final class DiffLine {
    public final String text;
    public final String style;

    private DiffLine(String text) {
      this.text = text;
      style =
          text.startsWith("-")
              ? "warn"
              : text.startsWith("+") ? "info" : text.startsWith("@") ? "faint" : "";
    }
  }

  public final String name;

  /** The stored job's revision; empty if it has been deleted or renamed. */
  public final String revision;

  public final String saved;
  public final List<DiffLine> lines;

  EditConflict(String name, @Nullable StoredJob stored, JobDefinition edited) {
    this.name = name;
    revision = stored == null ? "" : JobRevisions.getRevision(stored);
    saved =
        stored == null
            ? ""
            : "by " + stored.getSavedBy() + " at " + ConsoleTimes.formatTime(stored.getSaveTime());
    lines =
        stored == null
            ? List.of()
            : diffLines(
                listLines(stored.parseRequest(), stored.parseSchedule(), stored.isFollowing()),
                listLines(edited.request, edited.schedule, edited.follow));
  }

  private static List<DiffLine> diffLines(List<String> stored, List<String> edited) {
    return UnifiedDiffUtils.generateUnifiedDiff(
            "", "", stored, DiffUtils.diff(stored, edited), CONTEXT_LINES)
        .stream()
        .skip(HEADER_LINES)
        .map(DiffLine::new)
        .collect(toList());
  }

  /** The job file, then a line for each setting that is stored with it. */
  private static List<String> listLines(
      StoredRequest request, @Nullable Schedule schedule, boolean follow) {
    List<String> lines = request.job.lines().collect(toCollection(ArrayList::new));
    if (schedule != null) {
      lines.add("# Schedule: " + schedule.cron + " (" + schedule.zone + ")");
    }
    if (follow) {
      lines.add("# Runs continuously");
    }
    request.variables.forEach((name, value) -> lines.add("# Variable: " + name + "=" + value));
    return lines;
  }
}
