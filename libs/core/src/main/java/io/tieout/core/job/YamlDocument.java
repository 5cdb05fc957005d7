package io.tieout.core.job;

import io.tieout.core.error.UserErrorException;
import java.io.StringReader;
import java.util.BitSet;
import java.util.Objects;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.Token;

/** The YAML syntax of a job file, before validation of its fields. */
final class YamlDocument {
  static final int MAX_DEPTH = 20;
  static final int MAX_ALIASES = 100;

  private static final char NO_BREAK_SPACE = '\u00A0';

  private final String text;

  YamlDocument(String text) {
    if (text.length() > JobFile.MAX_LENGTH) {
      throw new UserErrorException(
          "The job file is longer than the limit of " + JobFile.MAX_LENGTH + " characters.");
    }
    this.text = text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  String getText() {
    return text;
  }

  static int getLine(Mark mark) {
    return mark.getLine() + 1;
  }

  /** The node graph, in which every value keeps its text and its line. */
  Node compose() {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(MAX_ALIASES);
    try {
      checkLimits();
      Node root =
          new Composer(new ParserImpl(createReader()), new Resolver(), options).getSingleNode();
      if (root == null) {
        throw new UserErrorException("The job file is empty. `tieout init` creates a template.");
      }
      return root;
    } catch (MarkedYAMLException e) {
      throw YamlErrorFormatter.of(e, findLine(NO_BREAK_SPACE));
    } catch (ReaderException e) {
      throw new UserErrorException(
          String.format(
              "YAML does not allow the character U+%04X. Save the file as UTF-8 text.",
              e.getCodePoint()),
          findLine(e.getCodePoint()));
    }
  }

  /** Removes comments and the code points in [from, to), preserving lines and columns. */
  String removeRange(int from, int to) {
    BitSet retained = new BitSet();
    Scanner scanner = new ScannerImpl(createReader());
    while (!scanner.checkToken(Token.ID.StreamEnd)) {
      Token token = scanner.getToken();
      retained.set(token.getStartMark().getIndex(), token.getEndMark().getIndex());
    }
    retained.clear(from, to);
    StringBuilder result = new StringBuilder();
    int[] codePoints = text.codePoints().toArray();
    int spaceCount = 0;
    for (int i = 0; i < codePoints.length; i++) {
      if (retained.get(i)) {
        result.append(" ".repeat(spaceCount)).appendCodePoint(codePoints[i]);
        spaceCount = 0;
      } else if ("\r\n\u0085\u2028\u2029".indexOf(codePoints[i]) >= 0) {
        result.appendCodePoint(codePoints[i]);
        spaceCount = 0;
      } else {
        spaceCount++;
      }
    }
    return result.toString();
  }

  /** The composer recurses, so depth is checked first, on the flat stream of events. */
  private void checkLimits() {
    Parser parser = new ParserImpl(createReader());
    int depth = 0;
    int aliases = 0;
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      Event event = Objects.requireNonNull(parser.getEvent());
      if (event instanceof CollectionStartEvent && ++depth > MAX_DEPTH) {
        throw new UserErrorException(
            "The job is nested deeper than the limit of " + MAX_DEPTH + " levels.",
            getLine(event.getStartMark()));
      } else if (event instanceof CollectionEndEvent) {
        depth--;
      } else if (event instanceof AliasEvent && ++aliases > MAX_ALIASES) {
        throw new UserErrorException(
            "The job has more than the limit of " + MAX_ALIASES + " aliases.",
            getLine(event.getStartMark()));
      }
    }
  }

  /** The first line that holds a character, or 0 if none does. */
  private int findLine(int codePoint) {
    int position = text.indexOf(codePoint);
    return position < 0 ? 0 : 1 + (int) text.chars().limit(position).filter(c -> c == '\n').count();
  }

  private StreamReader createReader() {
    return new StreamReader(new StringReader(text));
  }
}
