package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.Suggestion;
import io.tieout.core.error.UserErrorException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code variables} section: defaults that the command line can override. */
final class VariablesSection {
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final Pattern REFERENCE = Pattern.compile("(?<!:):(" + NAME + ")");

  private final Map<String, List<String>> defaults = new LinkedHashMap<>();
  private final Set<String> declared = new HashSet<>();
  private final Set<String> lists = new HashSet<>();

  VariablesSection(List<YamlField> entries) {
    for (YamlField entry : entries) {
      String name = entry.name.text;
      if (!NAME.matcher(name).matches()) {
        entry.addError(
            entry.getLabel()
                + " cannot name a variable. Use letters, digits and _, starting with a letter.");
      }
      declared.add(name);
      if (entry.isList()) {
        lists.add(name);
      }
      if (!entry.isNull()) {
        defaults.put(
            name,
            entry.asList().stream().flatMap(item -> item.asScalar().stream()).collect(toList()));
      }
    }
  }

  /** Returns an error for each override that the job neither declares nor references. */
  List<UserErrorException> findUnusedOverrides(Set<String> overridden, List<String> sql) {
    Set<String> known = new TreeSet<>(declared);
    for (String text : sql) {
      REFERENCE.matcher(text).results().forEach(reference -> known.add(reference.group(1)));
    }
    List<UserErrorException> errors = new ArrayList<>();
    for (String name : new TreeSet<>(overridden)) {
      if (!known.contains(name)) {
        String message =
            "--var sets " + YamlField.quoteSafely(name) + ", but the job has no such variable.";
        errors.add(new UserErrorException(message + Suggestion.suggestName(name, known)));
      }
    }
    return errors;
  }

  List<Variable> applyOverrides(Map<String, String> overrides) {
    Map<String, List<String>> values = new LinkedHashMap<>(defaults);
    overrides.forEach(
        (name, text) -> values.put(name, lists.contains(name) ? split(text) : List.of(text)));
    return values.entrySet().stream()
        .map(entry -> new Variable(entry.getKey(), entry.getValue()))
        .collect(toList());
  }

  /**
   * Replaces each variable in a table's {@code name}, which is looked up and never becomes SQL. A
   * colon that starts no variable's name stays, unless it starts {@code name}.
   */
  static String expandName(String name, List<Variable> variables, YamlField field) {
    return REFERENCE
        .matcher(name)
        .replaceAll(
            reference -> {
              List<String> values =
                  variables.stream()
                      .filter(variable -> variable.name.equals(reference.group(1)))
                      .map(variable -> variable.values)
                      .findFirst()
                      .orElse(null);
              if (values != null && values.size() == 1) {
                return Matcher.quoteReplacement(values.get(0));
              }
              if (values != null || reference.start() == 0) {
                field.addError(
                    String.format(
                        "The variable `%1$s` in %2$s needs exactly one value. Set it under `variables`, or with --var %1$s=VALUE.",
                        reference.group(1), field.getLabel()));
              }
              return reference.group();
            });
  }

  private static List<String> split(String text) {
    return text.isEmpty()
        ? List.of()
        : Arrays.stream(text.split(",", -1)).map(String::strip).collect(toList());
  }
}
