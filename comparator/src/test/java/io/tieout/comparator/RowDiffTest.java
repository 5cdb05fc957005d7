package io.tieout.comparator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.job.Rule;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Target;
import io.tieout.core.load.LoadColumn;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.result.Counts;
import io.tieout.core.sort.RowCursor;
import io.tieout.core.sort.SortedRow;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.junit.jupiter.api.Test;

/** Rows are written as "key value", and differences as "op key value". */
class RowDiffTest {
  private static final Column KEY = Column.ofDeclared("id", LogicalType.INTEGER, Column.INT_DIGITS);
  private static final Column VALUE =
      Column.ofDeclared("v", LogicalType.INTEGER, Column.INT_DIGITS);

  private final List<String> differences = new ArrayList<>();
  private Rule rule = Rule.none("v");
  private @Nullable LoadSpec load;

  @Test
  void classifiesEachKey() {
    Counts counts = compareRows(List.of("1 10", "2 20", "3 30"), List.of("2 20", "3 31", "4 40"));

    assertThat(differences).containsExactly("I 1 10", "U 3 30", "D 4 40");
    assertThat(
            List.of(counts.identical, counts.different, counts.onlyInSource, counts.onlyInTarget))
        .containsOnly(1L);
  }

  @Test
  void reportsAnUpdateIfOneRowRemainsOnEachSide() {
    Counts counts = compareRows(List.of("1 5", "1 5", "1 6"), List.of("1 5", "1 7", "1 5"));

    assertThat(differences).containsExactly("U 1 6");
    assertThat(counts.identical).isEqualTo(2);
  }

  @Test
  void reportsInsertsAndDeletesIfSeveralRowsRemain() {
    compareRows(List.of("1 5", "1 5", "1 6"), List.of("1 5", "1 7"));

    assertThat(differences).containsExactly("I 1 5", "I 1 6", "D 1 7");
  }

  @Test
  void reportsEveryRowOfAKeyThatOverflowsTheBuffer() {
    List<String> source = new ArrayList<>(Collections.nCopies(1002, "1 5"));

    Counts counts = compareRows(source, List.of("1 6"));

    assertThat(List.of(counts.different, counts.onlyInSource, counts.onlyInTarget))
        .containsExactly(0L, 1002L, 1L);
  }

  @Test
  void appliesAnInclusiveAbsoluteTolerance() {
    rule = createRule(BigDecimal.valueOf(2), null);

    Counts counts =
        compareRows(
            List.of("1 10", "2 10", "3 10", "3 20"), List.of("1 12", "2 13", "3 21", "3 9"));

    assertThat(differences).containsExactly("U 2 10");
    assertThat(counts.identical).isEqualTo(3);
  }

  @Test
  void appliesARelativeToleranceToTheLargerMagnitude() {
    rule = createRule(null, new BigDecimal("0.1"));

    compareRows(List.of("1 90", "2 100", "3 89"), List.of("1 100", "2 90", "3 100"));

    assertThat(differences).containsExactly("U 3 89");
  }

  @Test
  void rejectsADuplicateKeyInALoadEvenIfTheRowsAreEqual() {
    load = createLoad(Target.Writer.UPSERT);

    assertThatThrownBy(() -> compareRows(List.of("7 1", "7 1"), List.of()))
        .hasMessageContainingAll("source has more than one row", "id = 7");
    assertThatThrownBy(() -> compareRows(List.of("7 1"), List.of("7 1", "7 2")))
        .hasMessageContainingAll("target has more than one current row", "id = 7");
  }

  @Test
  void countsButDoesNotEmitTheOperationsThatAWriterIgnores() {
    load = createLoad(Target.Writer.UPDATE);

    Counts counts = compareRows(List.of("1 1", "2 2"), List.of("2 3", "4 4"));

    assertThat(differences).containsExactly("U 2 2");
    assertThat(counts.getDifferences()).isEqualTo(3);
  }

  private Counts compareRows(List<String> source, List<String> target) {
    ColumnMapping mapping =
        new ColumnMapping(
            List.of(new ColumnPair(KEY, KEY, Rule.none("id")), new ColumnPair(VALUE, VALUE, rule)),
            1,
            2);
    return new RowDiff(mapping, 0, load, this::recordDifference)
        .run(sortRows(source), sortRows(target));
  }

  private void recordDifference(EncodedDifference difference) {
    Row row = new Row().load(difference.getKeyRow());
    differences.add(difference.op + " " + row.getLong(0) + " " + row.getLong(1));
  }

  private static RowCursor sortRows(List<String> rows) {
    return new RowCursor(
        List.of(rows.stream().map(RowDiffTest::parseRow).sorted(SortedRow::compare).iterator()));
  }

  private static SortedRow parseRow(String text) {
    Row row = new Row();
    Stream.of(text.split(" ", -1)).mapToLong(Long::parseLong).forEach(row::addInteger);
    return SortedRow.of(row, row, 1, 2);
  }

  private static Rule createRule(@Nullable BigDecimal absolute, @Nullable BigDecimal relative) {
    return new Rule(SourceText.of("v"), absolute, relative, false, false, false, null, List.of());
  }

  private static LoadSpec createLoad(Target.Writer writer) {
    Target target =
        new Target(
            SourceText.of("dwh"),
            SourceText.of("orders"),
            writer,
            List.of(),
            null,
            null,
            null,
            null,
            false,
            null,
            false,
            0);
    return new LoadSpec(
        "job",
        new LoadOptions("run", Instant.EPOCH, false, false),
        target,
        List.of(),
        List.of(
            new LoadColumn(KEY, LoadColumn.Role.KEY),
            new LoadColumn(VALUE, LoadColumn.Role.TRACKED)),
        true,
        "",
        List.of(),
        List.of(),
        "",
        "",
        false,
        null,
        false);
  }
}
