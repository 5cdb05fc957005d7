package io.tieout.core.cell;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A field of a dataset that the job does not state, with the value that a file implied. */
public final class InferredSetting {
  /** The file, or the pattern of several. */
  public final String file;

  /** As in a job file, such as {@code delimiter} or {@code formats.amount}. */
  public final String field;

  public final String value;

  public InferredSetting(
      @JsonProperty("file") String file,
      @JsonProperty("field") String field,
      @JsonProperty("value") String value) {
    this.file = file;
    this.field = field;
    this.value = value;
  }

  /** One sentence for each file. */
  public static List<String> formatSentences(List<InferredSetting> settings) {
    Map<String, Set<String>> byFile = new LinkedHashMap<>();
    settings.forEach(
        setting ->
            byFile
                .computeIfAbsent(setting.file, file -> new LinkedHashSet<>())
                .add(setting.field + " " + setting.value));
    return byFile.entrySet().stream()
        .map(
            entry ->
                "Inferred for `"
                    + entry.getKey()
                    + "`: "
                    + String.join(", ", entry.getValue())
                    + ".")
        .collect(toList());
  }
}
