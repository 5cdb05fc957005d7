package io.tieout.reports;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.plan.Column;
import io.tieout.core.result.Difference;
import io.tieout.core.result.HeapSize;
import io.tieout.core.result.Preview;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What a report retains is bounded in bytes. */
class ReportSizeTest {
  private static final ResultHeader HEADER =
      new ResultHeader(List.of("k"), List.of("v"), List.of(), null);

  @Test
  void rendersTruncatedRowLikeFullRow() {
    Random random = new Random(1);
    for (int iteration = 0; iteration < 300; iteration++) {
      String prefix = generateText(random);
      Difference row = createRow("k", prefix + generateText(random), prefix + generateText(random));
      Difference truncated = CellTruncation.truncateCells(HEADER, row);

      assertThat(renderHtml(truncated)).isEqualTo(renderHtml(row));
      assertThat(HeapSize.estimateBytes(truncated)).isLessThan(6_000);
    }
  }

  @Test
  void retainsPrefixOfKeyOrder() {
    FirstDifferences first = new FirstDifferences(HEADER, 100, 3_000);
    for (String key : List.of("b".repeat(1_000), "c".repeat(1_000), "d", "a")) {
      first.offer(createRow(key, "1", "2"));
    }

    assertThat(first.getSorted())
        .extracting(row -> row.key.get(0).charAt(0))
        .containsExactly('a', 'b');
  }

  @Test
  void truncatesPreviewAtSizeLimit() {
    Preview.Builder builder =
        new Preview.Builder(List.of(Column.ofDeclared("v", LogicalType.TEXT, 0)));
    Row row = new Row();
    row.addText("x".repeat(1 << 20));
    for (int count = 0; count < 40; count++) {
      builder.add(row);
    }

    assertThat(builder.build().rows).hasSize(16);
    assertThat(builder.build().truncated).isTrue();
  }

  private static String generateText(Random random) {
    StringBuilder text = new StringBuilder();
    int length = random.nextInt(List.of(3, 500, 5_000).get(random.nextInt(3)));
    random
        .ints(length, 0, 4)
        .forEach(index -> text.append(List.of("a", "b", " ", "😀").get(index)));
    return text.toString();
  }

  private static Difference createRow(String key, String source, String target) {
    return new Difference(
        Difference.Op.U, List.of(key), List.of(0), List.of(source), List.of(target));
  }

  private static String renderHtml(Difference row) {
    StringBuilder html = new StringBuilder();
    RowsHtml.renderDifferences(HEADER, List.of(row), unused -> new Markup(), html::append);
    return html.toString();
  }
}
