package io.tieout.core.equality;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.tieout.core.cell.CellSyntax;
import io.tieout.core.cell.FileColumn;
import io.tieout.core.job.Rule;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.value.Average;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Defines value equality. Normalizes one side of a column pair so that two values are equal exactly
 * when their {@link Row} encodings are. Only a {@link Tolerance} accepts more.
 */
public final class Normalizer {
  /** What database exports write for NULL. */
  private static final String NULL_MARKER = "\\N";

  private final List<UnaryOperator<Value>> steps = new ArrayList<>();

  /** The only step turns the empty text, and perhaps {@link #NULL_MARKER}, into NULL. */
  private final boolean onlyFindsNulls;

  /** Null unless the steps do nothing else to a text than to parse it. */
  private final @Nullable CellConverter converter;

  /** Throws if a file column must be parsed and its format is ambiguous. */
  public Normalizer(ColumnPair pair, Side side) {
    Column self = pair.get(side);
    Column other = pair.get(side.getOpposite());
    Rule rule = pair.rule;
    LogicalType valueType = self.kind.isText() ? pair.getParseType(side) : self.kind;
    boolean mapped = side == Side.SOURCE && !rule.map.isEmpty();

    if (self.aggregate == Aggregate.AVG) {
      steps.add(value -> value instanceof Average ? ((Average) value).getQuotient() : value);
    }
    if (rule.trim) {
      addTextStep(text -> new Value.TextValue(text.strip()));
    }
    if (mapped) {
      steps.add(createMapStep(rule, self.kind));
    }
    // A file cannot distinguish NULL from the text that stands for it, so that cell equals both.
    boolean inFile =
        pair.anyMatch(column -> column.file != null && column.file.hasCells) && self.kind.isText();
    if (rule.emptyIsNull || inFile) {
      addTextStep(
          text ->
              text.isEmpty() || (inFile && text.equals(NULL_MARKER))
                  ? Value.NULL
                  : new Value.TextValue(text));
    }
    CellConverter plainConverter = null;
    if (BitStrings.isBitText(self)
        && (other.kind.isNumber() || other.kind == LogicalType.BOOLEAN)) {
      addTextStep(BitStrings::parseBits);
    } else if (BitStrings.isBitNumber(other) && self.kind.isText()) {
      addTextStep(text -> BitStrings.parseFullWidthBits(text, other));
    }
    if (pair.anyMatch(column -> column.kind == LogicalType.JSON)) {
      addTextStep(text -> new Value.TextValue(CanonicalJson.of(text)));
    } else if ((self.kind.isText() || mapped) && !valueType.isText()) {
      LogicalType parseType = self.kind.isText() || other.kind.isText() ? valueType : other.kind;
      CellSyntax syntax = self.file == null ? null : self.file.getSyntaxFor(parseType);
      // The target values of a `map` are not in the file's format.
      Set<String> mappedValues =
          mapped ? rule.map.stream().map(entry -> entry.to).collect(toSet()) : Set.of();
      addTextStep(
          text ->
              syntax == null || mappedValues.contains(text)
                  ? TextParser.parse(text, parseType)
                  : TextParser.parse(text, syntax, parseType));
      if (syntax != null && !rule.changesValues() && pair.getRoundingScale(side) == null) {
        plainConverter = new CellConverter(syntax, parseType);
      }
    }
    if (self.kind == LogicalType.BINARY && other.kind == LogicalType.UUID) {
      steps.add(Normalizer::toUuid);
    }
    if (pair.anyMatch(column -> column.kind.isFloat()) && self.kind != other.kind) {
      addNumberStep(number -> number);
    }
    Integer scale = pair.getRoundingScale(side);
    if (scale != null) {
      addNumberStep(number -> number.setScale(scale, RoundingMode.HALF_UP));
    }
    if (rule.ignoreCase) {
      addTextStep(text -> new Value.TextValue(foldCase(text)));
    }
    if (rule.precision != null) {
      steps.add(createTruncateStep(rule.precision));
    }
    this.converter = plainConverter;
    this.onlyFindsNulls = steps.size() == 1 && (rule.emptyIsNull || inFile);
  }

  /** Throws before any row is read if {@code pair} has an ambiguous file format. */
  public static void validateFormats(ColumnPair pair) {
    for (Side side : Side.values()) {
      FileColumn file = pair.get(side).file;
      if (file != null && pair.get(side).kind.isText()) {
        file.getSyntaxFor(pair.getParseType(side));
      }
    }
  }

  /** Whether neither side of {@code pair} needs normalization. */
  public static boolean isIdentity(ColumnPair pair) {
    return !new Normalizer(pair, Side.SOURCE).changesValues()
        && !new Normalizer(pair, Side.TARGET).changesValues();
  }

  boolean changesValues() {
    return !steps.isEmpty();
  }

  /** Whether it changes at most the texts that stand for NULL. */
  boolean changesOnlyNulls() {
    return steps.isEmpty() || onlyFindsNulls;
  }

  /** False only if no such text is among the first {@code cellCount} cells. */
  static boolean mayHaveNullMarker(Row raw, int cellCount) {
    return raw.mayHaveEmptyOrPrefixedText(cellCount, (byte) NULL_MARKER.charAt(0));
  }

  /** Whether {@code cell} is certainly in its normal form. It does not decode the cell. */
  boolean isNormal(Row raw, int cell) {
    return steps.isEmpty() || raw.isNull(cell) || (onlyFindsNulls && !mayBeNullMarker(raw, cell));
  }

  /** Adds the normal form of {@code cell} to {@code output}. Not thread-safe. */
  void addNormalized(Row raw, int cell, Row output) {
    if (isNormal(raw, cell)) {
      output.addCell(raw, cell);
    } else if (converter == null || !converter.tryConvert(raw, cell, output)) {
      apply(raw.get(cell)).addTo(output);
    }
  }

  private static boolean mayBeNullMarker(Row raw, int cell) {
    int from = raw.findShortText(cell);
    return from >= 0
        && (from == raw.getOffset(cell + 1) || raw.array()[from] == NULL_MARKER.charAt(0));
  }

  public Value apply(Value value) {
    Value result = value;
    for (int step = 0; step < steps.size(); step++) {
      result = steps.get(step).apply(result);
    }
    return result;
  }

  private void addTextStep(Function<String, Value> step) {
    steps.add(
        value ->
            value instanceof Value.TextValue ? step.apply(((Value.TextValue) value).text) : value);
  }

  private void addNumberStep(UnaryOperator<BigDecimal> step) {
    steps.add(
        value -> {
          BigDecimal number = value.toDecimal();
          return number == null ? value : new Value.DecimalValue(step.apply(number));
        });
  }

  private static UnaryOperator<Value> createMapStep(Rule rule, LogicalType kind) {
    UnaryOperator<String> lookup = text -> rule.ignoreCase ? foldCase(text) : text;
    Map<String, Value> targets = new HashMap<>();
    for (Rule.Mapping entry : rule.map) {
      // A job may write 1.50 or TRUE for what is read as 1.5 or true.
      String from = requireNonNull(TextParser.parse(entry.from, kind).render(kind));
      targets.put(
          lookup.apply(from), entry.to == null ? Value.NULL : new Value.TextValue(entry.to));
    }
    return value -> {
      String text = value.render(kind);
      return text == null ? value : targets.getOrDefault(lookup.apply(text), value);
    };
  }

  private static UnaryOperator<Value> createTruncateStep(Rule.Precision precision) {
    ChronoUnit unit = ChronoUnit.valueOf(precision.name());
    long nanos = unit.getDuration().toNanos();
    return value -> {
      if (value instanceof Value.TimestampValue) {
        return new Value.TimestampValue(((Value.TimestampValue) value).utc.truncatedTo(unit));
      }
      return value instanceof Value.TimeValue
          ? new Value.TimeValue(((Value.TimeValue) value).nanos / nanos * nanos)
          : value;
    };
  }

  private static Value toUuid(Value value) {
    if (!(value instanceof Value.BinaryValue) || ((Value.BinaryValue) value).bytes.length != 16) {
      return value;
    }
    return TextParser.parse(
        Value.BinaryValue.toHex(((Value.BinaryValue) value).bytes), LogicalType.UUID);
  }

  /** Converts to upper case first, so that ß equals SS and both Greek sigmas are equal. */
  private static String foldCase(String text) {
    return text.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
