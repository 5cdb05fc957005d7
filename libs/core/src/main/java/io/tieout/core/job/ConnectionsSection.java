package io.tieout.core.job;

import io.tieout.core.error.JobValidationException;
import io.tieout.core.error.UserErrorException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * The {@code connections} section. Its messages quote nothing from it: in a mistyped entry, even
 * the name can be a piece of a password.
 */
final class ConnectionsSection {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_-]{0,62}");
  private static final String NAME_RULE = "up to 63 letters, digits, _ and -";
  private static final Pattern ENVIRONMENT_VARIABLE =
      Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

  private final Map<String, SourceText> urls = new LinkedHashMap<>();
  /** The code points of the file that the section's value covers. */
  private int from;

  private int to;

  /** No section. */
  ConnectionsSection() {}

  ConnectionsSection(YamlField section) {
    if (isAliasFromOutside(section.value, section)) {
      section.addError("`connections` must be an inline map, not a YAML alias.");
      return;
    }
    from = section.value.getStartMark().getIndex();
    to = section.value.getEndMark().getIndex();
    for (YamlField entry : section.asEntries()) {
      if (!NAME.matcher(entry.name.text).matches()) {
        entry.addError(
            "A connection must have the form `name: URL`, and its name is " + NAME_RULE + ".");
      } else if (!(entry.value instanceof ScalarNode) || entry.isNull()) {
        entry.addError(
            "A connection must have the form `name: URL`. Put quotes around a URL that contains a comma, a brace or a space.");
      } else if (isAliasFromOutside(entry.value, section)) {
        entry.addError("A connection URL cannot be an alias of a node outside `connections`.");
      } else if (urls.keySet().stream().anyMatch(name -> isSameName(name, entry.name.text))) {
        entry.addError("Two connections have the same name: names ignore case, and - equals _.");
      } else {
        String url = ((ScalarNode) entry.value).getValue();
        urls.put(entry.name.text, new SourceText(url, entry.name.line));
      }
    }
  }

  /** A dataset's {@code connection}. */
  static Optional<SourceText> parseReference(YamlField field) {
    Optional<SourceText> name = field.asText();
    if (name.isPresent() && !NAME.matcher(name.get().text).matches()) {
      field.addError(
          "`connection` takes a name (" + NAME_RULE + "). Give its URL under `connections`.");
    }
    return name;
  }

  boolean isEmpty() {
    return urls.isEmpty();
  }

  String removeFrom(YamlDocument text) {
    return text.removeRange(from, to);
  }

  Map<String, String> expandUrls(Map<String, String> environment) {
    Map<String, String> expanded = new LinkedHashMap<>();
    List<UserErrorException> unset = new ArrayList<>();
    urls.forEach(
        (name, url) -> {
          Function<MatchResult, String> lookup =
              variable -> {
                String value = environment.get(variable.group(1));
                if (value == null) {
                  unset.add(
                      url.toError(
                          String.format(
                              "Connection `%s` needs the environment variable `%s`, which is not set.",
                              name, variable.group(1))));
                  return "";
                }
                return Matcher.quoteReplacement(value);
              };
          expanded.put(name, ENVIRONMENT_VARIABLE.matcher(url.text).replaceAll(lookup));
        });
    if (!unset.isEmpty()) {
      throw JobValidationException.of(unset);
    }
    return expanded;
  }

  /** Compares as environment variable names, in which the two would collide. */
  static boolean isSameName(String a, String b) {
    return a.replace('-', '_').equalsIgnoreCase(b.replace('-', '_'));
  }

  /** Such a URL would stay in the text when the section is removed. */
  private static boolean isAliasFromOutside(Node node, YamlField section) {
    return node.getStartMark().getIndex() < section.key.getStartMark().getIndex();
  }
}
