package io.tieout.core.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class Md5CellTest {
  @Test
  void aCellHashesAsItsOutputForm() {
    Random random = new Random(1);
    for (int trial = 0; trial < 2000; trial++) {
      Row row = new Row();
      byte[] text = new byte[random.nextInt(4)];
      IntStream.range(0, text.length)
          .forEach(
              index ->
                  text[index] =
                      new byte[] {'a', '~', '\\', (byte) 0xc3, (byte) 0xa9}[random.nextInt(5)]);
      row.addText(text, 0, text.length);
      row.addNull();
      row.addDecimal(random.nextLong() >> random.nextInt(64), random.nextInt(24));
      row.addInteger(random.nextInt(2));
      row.addTimestamp(
          (long) random.nextInt() * 200, random.nextBoolean() ? 0 : random.nextInt(1000) * 1000);
      row.addTimestamp(random.nextInt(100_000) * 86_400L, 0);
      row.addDouble(random.nextGaussian());
      List<LogicalType> kinds =
          List.of(
              LogicalType.TEXT,
              LogicalType.TEXT,
              LogicalType.DECIMAL,
              LogicalType.BOOLEAN,
              LogicalType.INSTANT,
              LogicalType.DATE,
              LogicalType.DOUBLE);
      Md5 md5 = new Md5();
      List<String> values = new ArrayList<>();
      for (int cell = 0; cell < kinds.size(); cell++) {
        md5.addCell(row, cell, kinds.get(cell));
        values.add(row.render(cell, kinds.get(cell)));
      }

      assertThat(md5.finishHash()).isEqualTo(md5.hashValues(values));
    }
  }
}
