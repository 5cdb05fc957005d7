package io.tieout.core.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/**
 * One result as one line of JSON, without its line break, and back. To write many lines, use a
 * {@link JsonLinesWriter}.
 */
public final class ResultJson {
  private ResultJson() {}

  public static String write(ResultHeader header) {
    return writeToString(writer -> writer.writeHeader(header));
  }

  public static String write(Progress progress) {
    return writeToString(writer -> writer.writeProgress(progress));
  }

  public static String write(RunSummary summary) {
    return writeToString(writer -> writer.writeStoredSummary(summary));
  }

  public static JsonLine read(String line) {
    return new JsonLine(line);
  }

  private static String writeToString(Consumer<JsonLinesWriter> line) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    line.accept(new JsonLinesWriter(bytes));
    return bytes.toString(UTF_8).stripTrailing();
  }
}
