package io.tieout.core.equality;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.job.Rule;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.value.Average;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EqualityTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INTEGER | 1 | DECIMAL | 1.00 | true",
        "REAL | 0.1 | DECIMAL | 0.1 | true",
        "REAL | 0.1 | DOUBLE | 0.1 | true",
        "DOUBLE | 0.30000000000000004 | DECIMAL | 0.3 | false",
        "DOUBLE | NaN | DECIMAL | NaN | true",
        "REAL | Infinity | DOUBLE | -Infinity | false",
        "BOOLEAN | true | INTEGER | 1 | true",
        "BOOLEAN | true | INTEGER | 2 | false",
        "TEXT | a | TEXT | A | false",
        "TEXT | 1 | TEXT | 1.0 | false",
        "TEXT | 1e2 | INTEGER | 100 | true",
        "TEXT | 1x | INTEGER | 1 | false",
        "TEXT | 1e999999999 | DECIMAL | 1 | false",
        "TEXT | 1e999 | DOUBLE | Infinity | false",
        "TEXT | TRUE | BOOLEAN | true | true",
        "DATE | 2022-01-31 | TIMESTAMP | 2022-01-31 00:00 | true",
        "TEXT | 2022-01-31T02:00+02:00 | INSTANT | 2022-01-31 00:00 | true",
        "TEXT | 2022-01-31 00:00:00.000001 | DATE | 2022-01-31 | false",
        "TEXT | 0000-00-00 00:00:00 | DATE | 0000-00-00 | true",
        "TEXT | AAAAAAAA-0000-4000-8000-00000000000B | UUID | aaaaaaaa-0000-4000-8000-00000000000b | true",
        "TEXT | {\"b\": [2.0], \"a\": 1} | JSON | {\"a\":1,\"b\":[2]} | true",
        "JSON | [1, 2] | JSON | [2, 1] | false",
        "JSON | \"1\" | JSON | 1 | false",
        "JSON | \"\\ud800\" | JSON | \"\\ud801\" | false",
        "JSON | 12345678901234567890.1 | JSON | 12345678901234567890.2 | false"
      })
  void comparesValuesAcrossTypes(
      LogicalType sourceKind, String source, LogicalType targetKind, String target, boolean equal) {
    ColumnPair pair =
        new ColumnPair(createColumn(sourceKind), createColumn(targetKind), Rule.none("v"));

    assertThat(
            areEqual(
                pair, TextParser.parse(source, sourceKind), TextParser.parse(target, targetKind)))
        .isEqualTo(equal);
  }

  @Test
  void nullEqualsOnlyNull() {
    ColumnPair pair =
        new ColumnPair(
            createColumn(LogicalType.TEXT), createColumn(LogicalType.JSON), Rule.none("v"));

    assertThat(areEqual(pair, Value.NULL, Value.NULL)).isTrue();
    assertThat(areEqual(pair, Value.NULL, new Value.TextValue("null"))).isFalse();
    assertThat(areEqual(pair, Value.NULL, new Value.TextValue(""))).isFalse();
  }

  @Test
  void toleranceIsInclusiveAndExcludesNull() {
    Rule rule =
        new Rule(
            SourceText.of("v"),
            new BigDecimal("0.01"),
            new BigDecimal("0.1"),
            false,
            false,
            false,
            null,
            List.of());
    ColumnPair pair =
        new ColumnPair(createColumn(LogicalType.DECIMAL), createColumn(LogicalType.DECIMAL), rule);

    assertThat(areEqual(pair, parseNumber("0"), parseNumber("0.01"))).isTrue();
    assertThat(areEqual(pair, parseNumber("0"), parseNumber("0.011"))).isFalse();
    assertThat(areEqual(pair, parseNumber("90"), parseNumber("100"))).isTrue();
    assertThat(areEqual(pair, parseNumber("89.9"), parseNumber("100"))).isFalse();
    assertThat(areEqual(pair, parseNumber("0"), Value.NULL)).isFalse();
  }

  @Test
  void mapAppliesToSourceOnly() {
    Rule rule =
        new Rule(
            SourceText.of("v"),
            null,
            null,
            true,
            false,
            false,
            null,
            List.of(new Rule.Mapping("Y", "1"), new Rule.Mapping("1", "2")));
    ColumnPair pair =
        new ColumnPair(createColumn(LogicalType.TEXT), createColumn(LogicalType.INTEGER), rule);

    assertThat(areEqual(pair, new Value.TextValue(" Y "), parseNumber("1"))).isTrue();
    assertThat(areEqual(pair, new Value.TextValue("1"), parseNumber("1"))).isFalse();
    assertThat(areEqual(pair, new Value.TextValue("3"), parseNumber("3"))).isTrue();
    assertThat(pair.getNativeHashType()).isNull();
  }

  @Test
  void averageIsExactUnlessOtherSideHasScale() {
    Column average =
        new Column("v", 0, LogicalType.DECIMAL, "", 0, null, Aggregate.AVG, Column.Origin.AVERAGED);
    Column stored =
        new Column("v", 0, LogicalType.DECIMAL, "", 9, 2, Aggregate.NONE, Column.Origin.STORED);
    ColumnPair averages = new ColumnPair(average, average, Rule.none("v"));
    ColumnPair unscaled =
        new ColumnPair(average, createColumn(LogicalType.DECIMAL), Rule.none("v"));

    assertThat(
            areEqual(
                averages, new Average(parseNumber("1"), 3), new Average(parseNumber("2.0"), 6)))
        .isTrue();
    assertThat(
            areEqual(
                averages,
                new Average(parseNumber("1e40"), 3),
                new Average(parseNumber("10000000000000000000000000000000000000001"), 3)))
        .isFalse();
    assertThat(
            areEqual(
                new ColumnPair(average, stored, Rule.none("v")),
                new Average(parseNumber("1"), 8),
                parseNumber("0.13")))
        .isTrue();
    assertThat(
            areEqual(
                unscaled, new Average(parseNumber("2"), 3), parseNumber("0.66666666666666666667")))
        .isTrue();
    assertThat(areEqual(unscaled, new Average(parseNumber("2"), 3), parseNumber("0.67"))).isFalse();
  }

  private static boolean areEqual(ColumnPair pair, Value source, Value target) {
    Row a = new Row();
    new Normalizer(pair, Side.SOURCE).apply(source).addTo(a);
    Row b = new Row();
    new Normalizer(pair, Side.TARGET).apply(target).addTo(b);
    return a.cellEquals(0, b)
        || new Tolerance(pair).findAcceptedDeviation(a.get(0), b.get(0)) != null;
  }

  private static Value parseNumber(String text) {
    return new Value.DecimalValue(new BigDecimal(text));
  }

  private static Column createColumn(LogicalType kind) {
    return new Column("v", 0, kind, "", 0, null, Aggregate.NONE, Column.Origin.STORED);
  }
}
