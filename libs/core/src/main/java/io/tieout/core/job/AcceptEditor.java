package io.tieout.core.job;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;

/** Adds and removes entries of {@code accept} in a job's text, and keeps the rest as it is. */
final class AcceptEditor {
  private static final String INDENT = "  ";

  /** Replaces the characters in [start, end). */
  private static final class Edit {
    final int start;
    final int end;
    final String replacement;

    Edit(int start, int end, String replacement) {
      this.start = start;
      this.end = end;
      this.replacement = replacement;
    }
  }

  private final String text;
  private final String newline;
  private final boolean hasSurrogates;
  private final Set<Integer> removedOffsets;
  private final List<Edit> edits = new ArrayList<>();

  private AcceptEditor(String text, Set<Integer> removedOffsets) {
    this.text = text;
    this.newline = text.contains("\r\n") ? "\r\n" : "\n";
    this.removedOffsets = removedOffsets;
    this.hasSurrogates = text.codePointCount(0, text.length()) < text.length();
  }

  /**
   * {@code added} are entries in YAML's flow style, and {@code removedOffsets} are values of {@link
   * AcceptedDifference#offset}. {@code document} must be a valid comparison or suite.
   */
  static String edit(YamlDocument document, List<String> added, Set<Integer> removedOffsets) {
    AcceptEditor editor = new AcceptEditor(document.getText(), removedOffsets);
    YamlField root = YamlField.ofRoot(document.compose(), new ArrayList<>());
    YamlField section = findField(root, "suite").or(() -> findField(root, "compare")).orElseThrow();
    editor.editSection(section, added);
    for (YamlField table :
        findField(section, "tables").map(YamlField::asEntries).orElse(List.of())) {
      editor.editSection(table, List.of());
    }
    return editor.applyEdits();
  }

  private static Optional<YamlField> findField(YamlField parent, String name) {
    return parent.asEntries().stream().filter(entry -> entry.name.text.equals(name)).findFirst();
  }

  private void editSection(YamlField section, List<String> added) {
    YamlField accept = findField(section, "accept").orElse(null);
    if (added.isEmpty()
        && (accept == null || accept.asList().stream().noneMatch(this::isRemoved))) {
      return;
    }
    if (accept == null) {
      insertField(section.value, added);
    } else if (accept.value.getStartMark().getIndex() < accept.key.getStartMark().getIndex()) {
      throw accept.name.toError(
          "Cannot edit `accept`, because it is a YAML alias. Write its entries in place.");
    } else if (accept.isList() && !isFlow(accept.value)) {
      editBlockList(accept, added);
    } else {
      replaceValue(accept, added, isFlow(section.value));
    }
  }

  private void insertField(Node section, List<String> added) {
    int start = getStart(section);
    if (isFlow(section)) {
      int position = text.indexOf('{', start) + 1;
      edits.add(new Edit(position, position, "accept: " + formatFlowList(added, INDENT) + ", "));
    } else {
      String indent =
          " "
              .repeat(
                  ((MappingNode) section)
                      .getValue()
                      .get(0)
                      .getKeyNode()
                      .getStartMark()
                      .getColumn());
      int end = skipNestedComments(findContentEnd(section), indent);
      edits.add(
          new Edit(
              end, end, newline + indent + "accept:" + formatBlockList(added, indent + INDENT)));
    }
  }

  private void editBlockList(YamlField accept, List<String> added) {
    int dash = 0;
    for (YamlField item : accept.asList()) {
      dash = text.lastIndexOf('-', getStart(item.value) - 1);
      if (isRemoved(item)) {
        edits.add(new Edit(text.lastIndexOf(newline, dash), findContentEnd(item.value), ""));
      }
    }
    int end = findContentEnd(accept.value);
    edits.add(
        new Edit(
            end, end, formatBlockList(added, " ".repeat(dash - text.lastIndexOf('\n', dash) - 1))));
  }

  /** For a value that is a flow list, a single entry or null. */
  private void replaceValue(YamlField accept, List<String> added, boolean inFlow) {
    List<String> entries = new ArrayList<>();
    for (YamlField item : accept.asList()) {
      if (!isRemoved(item)) {
        if (!isFlow(item.value)) {
          throw accept.name.toError(
              "Cannot add to `accept`, because it is not a list. Put `- ` before its entry.");
        }
        entries.add(text.substring(getStart(item.value), getEnd(item.value)));
      }
    }
    entries.addAll(added);
    String indent = inFlow ? INDENT : " ".repeat(accept.key.getStartMark().getColumn()) + INDENT;
    int start = text.indexOf(':', getEnd(accept.key)) + 1;
    int end =
        accept.isMap() && !isFlow(accept.value)
            ? findContentEnd(accept.value)
            : Math.max(start, getEnd(accept.value));
    edits.add(
        new Edit(
            start,
            end,
            inFlow ? " " + formatFlowList(entries, indent) : formatBlockList(entries, indent)));
  }

  private String formatBlockList(List<String> entries, String indent) {
    return entries.stream().map(entry -> newline + indent + "- " + entry).collect(joining());
  }

  private String formatFlowList(List<String> entries, String indent) {
    return entries.stream().map(entry -> newline + indent + entry).collect(joining(",", "[", "]"));
  }

  /**
   * The end of the last line of {@code node}, before its line break. A block's end mark is at the
   * next token, so it follows any blank lines and comments.
   */
  private int findContentEnd(Node node) {
    int end = getEnd(node);
    int lineStart = text.lastIndexOf('\n', end - 1) + 1;
    while (lineStart > 0 && text.substring(lineStart, end).matches("(?s)\\s*(#.*)?")) {
      end = lineStart - 1;
      lineStart = text.lastIndexOf('\n', end - 1) + 1;
    }
    int lineBreak = text.indexOf(newline, lineStart);
    return lineBreak < 0 ? text.length() : lineBreak;
  }

  /** A comment that is indented further than {@code indent} belongs to the field above it. */
  private int skipNestedComments(int lineEnd, String indent) {
    Matcher comment =
        Pattern.compile("\\G\\r?\\n" + indent + " +#[^\\r\\n]*")
            .matcher(text)
            .region(lineEnd, text.length());
    int end = lineEnd;
    while (comment.find()) {
      end = comment.end();
    }
    return end;
  }

  private String applyEdits() {
    StringBuilder result = new StringBuilder();
    int position = 0;
    edits.sort(comparingInt(edit -> edit.start));
    for (Edit edit : edits) {
      result.append(text, position, Math.max(position, edit.start)).append(edit.replacement);
      position = Math.max(position, edit.end);
    }
    return result.append(text, position, text.length()).toString();
  }

  private boolean isRemoved(YamlField item) {
    return removedOffsets.contains(item.value.getStartMark().getIndex());
  }

  private static boolean isFlow(Node node) {
    return node instanceof CollectionNode
        && ((CollectionNode<?>) node).getFlowStyle() == FlowStyle.FLOW;
  }

  private int getStart(Node node) {
    return toCharIndex(node.getStartMark());
  }

  private int getEnd(Node node) {
    return toCharIndex(node.getEndMark());
  }

  private int toCharIndex(Mark mark) {
    return hasSurrogates ? text.offsetByCodePoints(0, mark.getIndex()) : mark.getIndex();
  }
}
