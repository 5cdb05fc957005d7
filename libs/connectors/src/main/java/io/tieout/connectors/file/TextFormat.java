package io.tieout.connectors.file;

import io.tieout.core.job.FileOptions;
import java.nio.charset.Charset;

/** The syntax of a delimited text file. */
final class TextFormat {
  /** A byte that UTF-8 never has. */
  static final byte NO_QUOTE = (byte) 0xff;

  final Charset charset;
  final char delimiter;
  final byte quote;

  /** Whether a space follows each delimiter. */
  final boolean spaced;

  /** Whether the cells are padded, between horizontal rules. */
  final boolean framed;

  private TextFormat(Charset charset, char delimiter, byte quote, boolean spaced, boolean framed) {
    this.charset = charset;
    this.delimiter = delimiter;
    this.quote = quote;
    this.spaced = spaced;
    this.framed = framed;
  }

  static TextFormat of(Charset charset, FileOptions options, char delimiter) {
    byte quote =
        options.quote == null
            ? (byte) '"'
            : options.quote.isEmpty() ? NO_QUOTE : (byte) options.quote.charAt(0);
    return new TextFormat(charset, delimiter, quote, false, false);
  }

  static TextFormat ofFramedList(Charset charset) {
    return new TextFormat(charset, '|', NO_QUOTE, false, true);
  }

  TextFormat withSpaces() {
    return new TextFormat(charset, delimiter, quote, true, framed);
  }

  TextFormat withoutQuoting() {
    return new TextFormat(charset, delimiter, NO_QUOTE, spaced, framed);
  }

  /** The same cells, with their frame and padding. */
  TextFormat withoutFrame() {
    return new TextFormat(charset, delimiter, quote, spaced, false);
  }
}
