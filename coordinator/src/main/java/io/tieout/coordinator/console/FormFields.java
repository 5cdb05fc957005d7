package io.tieout.coordinator.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.UserErrorException;
import io.tieout.reports.LabeledValue;
import io.vertx.ext.web.RoutingContext;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The fields of a submitted form, or of a query string. */
public final class FormFields {
  private static final String VARIABLE_PREFIX = "var.";

  private final Map<String, String> fields = new LinkedHashMap<>();

  public FormFields(@Nullable String encoded) {
    for (String field : (encoded == null ? "" : encoded).split("&", -1)) {
      String[] parts = field.split("=", 2);
      try {
        fields.put(
            URLDecoder.decode(parts[0], UTF_8),
            parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
      } catch (IllegalArgumentException e) {
        throw new UserErrorException(
            "Invalid URL encoding: % must be followed by two hexadecimal digits.");
      }
    }
  }

  public static FormFields ofQuery(RoutingContext request) {
    return new FormFields(request.request().query());
  }

  public static String encodeField(String name, String value) {
    return URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8);
  }

  /** Empty if it is missing. */
  public String getText(String name) {
    return fields.getOrDefault(name, "");
  }

  /** Null if it is missing or blank. */
  public @Nullable String findText(String name) {
    return getText(name).isBlank() ? null : getText(name).strip();
  }

  public boolean has(String name) {
    return fields.containsKey(name);
  }

  /** 0 if it is missing or blank. */
  public long getNumber(String name) {
    String text = getText(name).strip();
    if (!text.matches("\\d{0,18}")) {
      throw new UserErrorException(
          "`" + name + "` must be a non-negative integer, not `" + text + "`.");
    }
    return text.isEmpty() ? 0 : Long.parseLong(text);
  }

  /** Returns the fields whose names start with {@code prefix}, with the prefix removed. */
  public Map<String, String> getByPrefix(String prefix) {
    Map<String, String> matches = new LinkedHashMap<>();
    fields.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            matches.put(name.substring(prefix.length()), value);
          }
        });
    return matches;
  }

  /** Merges the {@code var.*} fields and the NAME=VALUE lines of the field {@code more}. */
  public Map<String, String> getVariables() {
    Map<String, String> variables = getByPrefix(VARIABLE_PREFIX);
    for (String line : getText("more").lines().filter(text -> !text.isBlank()).collect(toList())) {
      String[] parts = line.split("=", 2);
      if (parts.length < 2) {
        throw new UserErrorException("Write each variable as NAME=VALUE, on a line of its own.");
      }
      variables.put(parts[0].strip(), parts[1]);
    }
    return variables;
  }

  public static List<LabeledValue> toLabeledValues(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(entry -> new LabeledValue(entry.getKey(), entry.getValue()))
        .collect(toList());
  }
}
