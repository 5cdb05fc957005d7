package io.tieout.core.equality;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.cell.CellFormat;
import io.tieout.core.cell.CellSyntax;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fast path gives what the general parser gives. */
class CellConverterTest {
  private static final List<String> TEMPLATES =
      List.of(
          "-0012.50",
          "123456789012345678",
          "1234567,25",
          "0.000001",
          "1234.567890123456",
          "2020-02-29",
          "2022-12-31 23:59:59",
          "1969-01-01T00:00:09.123456789Z",
          "2022-01-31 13:05:09.5+00",
          "true",
          "false",
          "t",
          "0");

  @ParameterizedTest
  @CsvSource({
    "DECIMAL, DECIMAL_POINT",
    "INTEGER, DECIMAL_COMMA",
    "DECIMAL, TEXT",
    "DOUBLE, DECIMAL_POINT",
    "REAL, DECIMAL_COMMA",
    "DATE, DAY_FIRST",
    "INSTANT, TEXT",
    "BOOLEAN, TEXT"
  })
  void agreesWithTheTextParserOnMutatedCells(LogicalType kind, CellFormat format) {
    Random random = new Random(1);
    CellSyntax syntax = new CellSyntax(format, "", CellSyntax.DEFAULT_CENTURY);
    CellConverter converter = new CellConverter(syntax, kind);
    int convertedCount = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      String cell = mutate(TEMPLATES.get(random.nextInt(TEMPLATES.size())), random);
      Row raw = new Row();
      raw.addText(cell);
      Row fast = new Row();
      if (converter.tryConvert(raw, 0, fast)) {
        convertedCount++;
        assertThat(fast.toArray()).as(cell).isEqualTo(parseSlowly(cell, syntax, kind));
      }
    }
    assertThat(convertedCount).isGreaterThan(500);
  }

  private static byte[] parseSlowly(String cell, CellSyntax syntax, LogicalType kind) {
    // A lower-case separator or zone takes the regular expression.
    Value value = TextParser.parse(cell.toLowerCase(Locale.ROOT).replace(' ', 't'), syntax, kind);
    Row row = new Row();
    (kind.isFloat() ? new Value.DecimalValue(value.toDecimal()) : value).addTo(row);
    return row.toArray();
  }

  private static String mutate(String template, Random random) {
    StringBuilder cell = new StringBuilder(template);
    for (int count = random.nextInt(3); count > 0 && cell.length() > 1; count--) {
      int index = random.nextInt(cell.length());
      if (random.nextInt(4) == 0) {
        cell.setLength(index + 1);
      } else {
        cell.setCharAt(index, "01234567899-.,: +".charAt(random.nextInt(17)));
      }
    }
    return cell.toString();
  }
}
