package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.Suggestion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A map in a job file whose fields are fixed. */
final class YamlSection {
  private final YamlField parent;
  private final Map<String, YamlField> fields = new HashMap<>();
  private @Nullable YamlSection fallback;

  /** Suppresses missing-field errors that an earlier error probably caused. */
  private boolean malformed;

  YamlSection(YamlField parent, List<String> fieldNames) {
    this.parent = parent;
    malformed = !parent.isMap() && !parent.isNull();
    for (YamlField entry : parent.asEntries()) {
      if (fieldNames.contains(entry.name.text)) {
        fields.put(entry.name.text, entry);
        continue;
      }
      String suggestion = Suggestion.suggestName(entry.name.text, fieldNames);
      malformed |= !suggestion.isEmpty();
      String hint =
          suggestion.isEmpty()
              ? " Its fields are " + String.join(", ", fieldNames) + "."
              : suggestion;
      entry.addError(entry.getLabel() + " is not a field of " + parent.getLabel() + "." + hint);
    }
  }

  private YamlSection(YamlField parent, Map<String, YamlField> fields) {
    this.parent = parent;
    this.fields.putAll(fields);
  }

  static YamlSection createEmpty(YamlField parent) {
    return new YamlSection(parent, Map.of());
  }

  Optional<YamlField> findField(String name) {
    return Optional.ofNullable(fields.get(name));
  }

  Optional<YamlField> requireField(String name) {
    if (!fields.containsKey(name)) {
      reportMissing("`" + name + "`");
    }
    return findField(name);
  }

  /** Records an error unless exactly one of the fields {@code names} is present. */
  void requireOneOf(String... names) {
    List<String> present = Stream.of(names).filter(fields::containsKey).collect(toList());
    if (present.isEmpty()) {
      reportMissing("`" + String.join("` or `", names) + "`");
    } else if (present.size() > 1) {
      addError(
          present.get(1),
          String.format(
              "%s has both `%s` and `%s`. Keep one.",
              parent.getLabel(), present.get(0), present.get(1)));
    }
  }

  /** The map in the field {@code name}, which is empty if the field is absent. */
  YamlSection getSection(String name, List<String> fieldNames) {
    return findField(name)
        .map(field -> field.asSection(fieldNames))
        .orElseGet(() -> createEmpty(parent));
  }

  /** Like {@link #getSection}, with the fields that it lacks taken from that of the fallback. */
  YamlSection getMergedSection(String name, List<String> fieldNames) {
    YamlSection section = getSection(name, fieldNames);
    return fallback == null ? section : section.withFallback(fallback.getSection(name, fieldNames));
  }

  /** Returns a copy that takes the fields which it lacks from {@code fallback}. */
  YamlSection withFallback(YamlSection fallback) {
    YamlSection merged = new YamlSection(parent, fallback.fields);
    merged.fields.putAll(fields);
    merged.fallback = fallback;
    return merged;
  }

  YamlSection withoutFields(List<String> names) {
    YamlSection remaining = new YamlSection(parent, fields);
    names.forEach(remaining.fields::remove);
    return remaining;
  }

  Optional<SourceText> findText(String name) {
    return findField(name).flatMap(YamlField::asText);
  }

  /** Returns the field's text, or records an error and returns empty text. */
  SourceText requireText(String name) {
    return requireField(name).flatMap(YamlField::asText).orElse(SourceText.of(""));
  }

  <E extends Enum<E>> Optional<E> findEnum(String name, E[] constants) {
    return findField(name).flatMap(field -> field.asEnum(constants));
  }

  /** Records an error at the field {@code name}, if it is present. */
  void addError(String name, String message) {
    findField(name).ifPresent(field -> field.addError(message));
  }

  boolean getBoolean(String name) {
    return findField(name).map(YamlField::asBoolean).orElse(false);
  }

  List<SourceText> getNames(String name) {
    return findField(name).map(YamlField::asNames).orElse(List.of());
  }

  List<YamlField> getItems(String name) {
    return findField(name).map(YamlField::asList).orElse(List.of());
  }

  List<YamlField> getEntries(String name) {
    return findField(name).map(YamlField::asEntries).orElse(List.of());
  }

  private void reportMissing(String description) {
    if (!malformed) {
      parent.addError(parent.getLabel() + " needs " + description + ".");
    }
  }
}
