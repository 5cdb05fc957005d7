package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import io.tieout.core.cell.CellFormat;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads the fields of a dataset that are about files. */
final class FileOptionsParser {
  static final List<String> FIELDS =
      List.of(
          "delimiter",
          "quote",
          "encoding",
          "sheet",
          "header_line",
          "column_names",
          "formats",
          "null_values");
  private static final int MAX_CENTURY = 9900;

  private static final Map<String, String> DELIMITER_NAMES =
      Map.of("comma", ",", "semicolon", ";", "tab", "\t", "\\t", "\t", "pipe", "|");

  private FileOptionsParser() {}

  static FileOptions parse(YamlSection dataset) {
    List<FileOptions.Format> formats = new ArrayList<>();
    for (YamlField entry : dataset.getEntries("formats")) {
      parseFormat(entry).ifPresent(formats::add);
    }
    if (dataset.findField("header_line").isPresent()) {
      dataset.addError(
          "column_names",
          "`column_names` is for a file with no header: remove it or `header_line`.");
    }
    return new FileOptions(
        dataset.findField("delimiter").flatMap(FileOptionsParser::parseDelimiter).orElse(null),
        dataset.findField("quote").flatMap(FileOptionsParser::parseQuote).orElse(null),
        dataset.findField("encoding").flatMap(FileOptionsParser::parseEncoding).orElse(null),
        dataset.findText("sheet").map(name -> name.text).orElse(null),
        dataset.findField("header_line").flatMap(FileOptionsParser::parseHeaderLine).orElse(null),
        dataset.getNames("column_names").stream().map(name -> name.text).collect(toList()),
        formats,
        dataset.getItems("null_values").stream()
            .flatMap(item -> item.asScalar().stream())
            .collect(toList()));
  }

  /** A format's name, or a map of {@code format} and {@code century}. */
  private static Optional<FileOptions.Format> parseFormat(YamlField entry) {
    if (!entry.isMap()) {
      return entry
          .asEnum(CellFormat.values())
          .map(format -> new FileOptions.Format(entry.name, format, null));
    }
    YamlSection fields = entry.asSection(List.of("format", "century"));
    Integer century =
        fields.findField("century").map(field -> field.asCount(MAX_CENTURY)).orElse(null);
    if (century != null && century < 1000) {
      fields.addError(
          "century",
          "`century` must be the first of 100 years, such as 2000 or 1950, not " + century + ".");
    }
    Optional<CellFormat> format =
        fields.requireField("format").flatMap(field -> field.asEnum(CellFormat.values()));
    if (format.isPresent() && !format.get().isDate()) {
      fields.addError(
          "century", "`century` needs the `format` day_first, month_first or year_first.");
    }
    return format.map(stated -> new FileOptions.Format(entry.name, stated, century));
  }

  private static Optional<Character> parseDelimiter(YamlField field) {
    Optional<String> input =
        field
            .asScalar()
            .map(text -> DELIMITER_NAMES.getOrDefault(text.toLowerCase(Locale.ROOT), text));
    if (input.isPresent() && !input.get().matches("[^\"\\r\\n\\x{10000}-\\x{10ffff}]")) {
      field.addValueError("comma, semicolon, tab, pipe, or one character in quotes", input.get());
      return Optional.empty();
    }
    return input.map(text -> text.charAt(0));
  }

  private static Optional<String> parseQuote(YamlField field) {
    Optional<String> input = field.asScalar();
    if (input.isPresent() && !input.get().matches("(?i)none|[\\p{Punct}&&[^,;|]]")) {
      field.addValueError("none, or a punctuation character that is no delimiter", input.get());
      return Optional.empty();
    }
    return input.map(text -> text.length() == 1 ? text : "");
  }

  private static Optional<String> parseEncoding(YamlField field) {
    try {
      return field.asText().map(name -> Charset.forName(name.text).name());
    } catch (IllegalArgumentException unknown) {
      field.addValueError(
          "a character set, such as utf-8, windows-1252 or utf-16", field.asScalar().orElse(""));
      return Optional.empty();
    }
  }

  private static Optional<Integer> parseHeaderLine(YamlField field) {
    Optional<String> input = field.asText().map(number -> number.text);
    if (input.isPresent() && !input.get().matches("[1-9]\\d{0,5}")) {
      field.addValueError("the number of a line, counted from 1", input.get());
      return Optional.empty();
    }
    return input.map(Integer::valueOf);
  }
}
