package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.Suggestion;
import io.tieout.core.error.UserErrorException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A named value in a job file. Reading it as the wrong type records an error and returns a default,
 * so that parsing continues and finds the remaining errors.
 */
final class YamlField {
  /** Anything else may be part of a misplaced URL, and so of a password. */
  private static final Pattern SAFE_TO_SHOW = Pattern.compile("[^:@=\\p{Cntrl}]{1,80}");

  final SourceText name;
  final Node key;
  final Node value;
  private final String label;
  private final List<UserErrorException> errors;

  private YamlField(
      SourceText name, String label, Node key, Node value, List<UserErrorException> errors) {
    this.name = name;
    this.label = label;
    this.key = key;
    this.value = value;
    this.errors = errors;
  }

  static YamlField ofRoot(Node document, List<UserErrorException> errors) {
    SourceText name = new SourceText("", YamlDocument.getLine(document.getStartMark()));
    return new YamlField(name, "the job", document, document, errors);
  }

  /** Returns {@code text} in backticks, unless it could contain a password. */
  static String quoteSafely(String text) {
    return SAFE_TO_SHOW.matcher(text).matches() ? "`" + text + "`" : "the text here";
  }

  /** The field's name in error messages. */
  String getLabel() {
    return label;
  }

  void addError(String message) {
    errors.add(name.toError(Character.toUpperCase(message.charAt(0)) + message.substring(1)));
  }

  /** Records that the value is {@code actual}, although it must be {@code expected}. */
  void addValueError(String expected, String actual) {
    addError(formatValueError(expected, actual));
  }

  private String formatValueError(String expected, String actual) {
    return label + " must be " + expected + ", not " + quoteSafely(actual) + ".";
  }

  /** Nothing, {@code null} or {@code ~}, without quotes. */
  boolean isNull() {
    return value instanceof ScalarNode && value.getTag().equals(Tag.NULL);
  }

  boolean isMap() {
    return value instanceof MappingNode;
  }

  boolean isList() {
    return value instanceof SequenceNode;
  }

  /** A single value exactly as typed, which may be empty. */
  Optional<String> asScalar() {
    if (!(value instanceof ScalarNode)) {
      addError(
          label
              + " must be a single value, not a "
              + (isMap() ? "map" : "list")
              + ". If it is text, put quotes around it.");
      return Optional.empty();
    }
    if (!value.getTag().startsWith(Tag.PREFIX)) {
      addError(label + " starts with !, which YAML parses as a tag. Put quotes around it.");
      return Optional.empty();
    }
    return Optional.of(((ScalarNode) value).getValue());
  }

  /** A single value that is neither blank nor null: as a condition, null would match no row. */
  Optional<SourceText> asText() {
    if (isNull()) {
      addError(label + " has no value.");
      return Optional.empty();
    }
    return asLiteralText();
  }

  /** Like {@link #asText}, but treats the literal {@code null} as text. */
  Optional<SourceText> asLiteralText() {
    Optional<String> text = asScalar();
    if (text.isPresent() && text.get().isBlank()) {
      addError(label + " has no value.");
      return Optional.empty();
    }
    return text.map(input -> new SourceText(input, YamlDocument.getLine(value.getStartMark())));
  }

  boolean asBoolean() {
    String word = asText().map(input -> input.text.toLowerCase(Locale.ROOT)).orElse("false");
    if (!Set.of("true", "yes", "false", "no").contains(word)) {
      addValueError("true or false", word);
    }
    return word.equals("true") || word.equals("yes");
  }

  Duration asDuration() {
    String text = asText().map(input -> input.text).orElse("0s");
    Optional<Duration> duration = Durations.parse(text);
    if (duration.isEmpty()) {
      addValueError(Durations.EXPECTED_FORMAT, text);
    }
    return duration.orElse(Duration.ZERO);
  }

  /** An integer from 1 to {@code maximum}. */
  int asCount(int maximum) {
    return asInteger(1, maximum);
  }

  int asInteger(int minimum, int maximum) {
    String text = asText().map(input -> input.text).orElse("1");
    long count = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (count < minimum || count > maximum) {
      addValueError("an integer from " + minimum + " to " + maximum, text);
      return 1;
    }
    return (int) count;
  }

  /** The constant whose name is the value, in any letter case. */
  <E extends Enum<E>> Optional<E> asEnum(E[] constants) {
    List<String> words =
        Arrays.stream(constants)
            .map(constant -> constant.name().toLowerCase(Locale.ROOT))
            .collect(toList());
    String text = asText().map(input -> input.text).orElse(null);
    int index = text == null ? -1 : words.indexOf(text.toLowerCase(Locale.ROOT));
    if (text != null && index < 0) {
      String expected = "one of " + String.join(", ", words);
      addError(formatValueError(expected, text) + Suggestion.suggestName(text, words));
    }
    return index < 0 ? Optional.empty() : Optional.of(constants[index]);
  }

  /** A list's items. Anything else counts as a list of one. */
  List<YamlField> asList() {
    if (!isList()) {
      return isNull() ? List.of() : List.of(this);
    }
    List<YamlField> items = new ArrayList<>();
    for (Node item : ((SequenceNode) value).getValue()) {
      SourceText itemName = new SourceText(name.text, YamlDocument.getLine(item.getStartMark()));
      items.add(new YamlField(itemName, "an item of " + label, item, item, errors));
    }
    return items;
  }

  /** A list of column names, none of them twice. */
  List<SourceText> asNames() {
    List<SourceText> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (YamlField item : asList()) {
      Optional<SourceText> column = item.asLiteralText();
      if (column.isPresent() && !seen.add(column.get().text)) {
        item.addError(label + " lists " + quoteSafely(column.get().text) + " twice.");
      }
      column.ifPresent(names::add);
    }
    return names;
  }

  /** A map's entries in the order written, then those that {@code <<} merges in. */
  List<YamlField> asEntries() {
    Map<String, YamlField> entries = new LinkedHashMap<>();
    if (!isNull()) {
      collectEntries(value, entries, new HashSet<>());
    }
    return List.copyOf(entries.values());
  }

  /** A map that may hold only the named fields. */
  YamlSection asSection(List<String> fieldNames) {
    return new YamlSection(this, fieldNames);
  }

  private void collectEntries(Node map, Map<String, YamlField> entries, Set<Node> merged) {
    if (!(map instanceof MappingNode)) {
      addError(label + " must be a map of `name: value`, with a space after each colon.");
      return;
    }
    if (!merged.add(map)) {
      return;
    }
    Map<String, YamlField> direct = new LinkedHashMap<>();
    List<YamlField> merges = new ArrayList<>();
    for (NodeTuple pair : ((MappingNode) map).getValue()) {
      Node entryKey = pair.getKeyNode();
      int line = YamlDocument.getLine(entryKey.getStartMark());
      if (!(entryKey instanceof ScalarNode)) {
        errors.add(
            new UserErrorException(
                "A name in " + label + " must be plain text, not a list or a map.", line));
        continue;
      }
      String text = ((ScalarNode) entryKey).getValue();
      YamlField entry =
          new YamlField(
              new SourceText(text, line), quoteSafely(text), entryKey, pair.getValueNode(), errors);
      if (entryKey.getTag().equals(Tag.MERGE)) {
        merges.addAll(entry.asList());
        continue;
      }
      YamlField earlier = direct.putIfAbsent(text, entry);
      if (earlier != null) {
        entry.addError(
            entry.label + " is repeated: it is already on line " + earlier.name.line + ".");
      }
    }
    direct.forEach(entries::putIfAbsent);
    merges.forEach(merge -> merge.collectEntries(merge.value, entries, merged));
  }
}
