package io.tieout.cli.report;

import static java.util.Arrays.asList;
import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.cli.console.CapturedConsole;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Counts;
import io.tieout.core.result.Difference;
import io.tieout.core.result.Difference.Op;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.result.ResultHeader;
import io.tieout.reports.Report;
import io.tieout.reports.terminal.TableReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TableReportTest {
  private static final ResultHeader HEADER =
      new ResultHeader(List.of("id"), List.of("amount", "note"), List.of("id", "amount"));
  private static final List<Difference> ROWS =
      List.of(
          new Difference(Op.D, List.of("10"), List.of(), null, List.of("2", "")),
          new Difference(Op.U, List.of("2"), List.of(0), List.of("10.5", "b"), List.of("9", "b")),
          new Difference(Op.I, List.of("3"), List.of(), asList("1", null), null));
  private static final ComparisonSummary SUMMARY =
      new ComparisonSummary(
          new Counts(1200, 1, 1, 1),
          List.of(new ComparisonSummary.ColumnCount("amount", 1, null)),
          List.of("extra"),
          List.of(),
          List.of(),
          false);

  @Test
  void showsRowsByKeyThenCountsThenTheVerdict() {
    assertThat(printPlain(80, 50, HEADER, ROWS, SUMMARY).lines())
        .containsExactly(
            "id  in             amount  note",
            "──  ───────────  ────────  ────",
            " 2  source       *   10.5  b",
            "    target       *    9.0  b",
            " 3  source only       1.0  NULL",
            "10  target only       2.0  \"\"",
            "",
            "Source rows     1,202",
            "Target rows     1,202",
            "Identical       1,200",
            "Different           1",
            "  in amount         1",
            "Only in source      1",
            "Only in target      1",
            "",
            "Not compared: only the source has extra.",
            "DIFFERENT: 3 differences, and 1 column on one side only.");
  }

  @Test
  void marksWithColourOnlyOnATerminal() {
    String coloured =
        print(CapturedConsole.createTerminal(80, Map.of()), 50, HEADER, ROWS, SUMMARY);
    assertThat(coloured).contains("\033[1;33m10.5\033[0m").doesNotContain("*");
    assertThat(print(CapturedConsole.createRedirected(Map.of()), 50, HEADER, ROWS, SUMMARY))
        .contains("*   10.5")
        .doesNotContain("\033");
  }

  @Test
  void listsLowestKeysAndReportsLimit() {
    assertThat(printPlain(80, 2, HEADER, ROWS, SUMMARY))
        .contains("source only", "The first 2 of 3 differences")
        .doesNotContain("target only");
    assertThat(printPlain(80, 0, HEADER, ROWS, SUMMARY)).startsWith("Source rows");
  }

  @Test
  void fitsEveryChangedColumnToTerminalWidth() {
    List<String> names = IntStream.range(0, 300).mapToObj(i -> "column_" + i).collect(toList());
    List<Integer> changed = List.of(100, 101, 102, 103, 104, 299);
    List<String> target = new ArrayList<>(nCopies(300, "7"));
    changed.forEach(index -> target.set(index, "8"));
    Difference row = new Difference(Op.U, List.of("1"), changed, nCopies(300, "7"), target);

    String report =
        printPlain(
            60, 50, new ResultHeader(List.of("id"), names, List.of()), List.of(row), SUMMARY);

    assertThat(report)
        .contains("column_100", "column_104", "column_299", "294 unchanged columns")
        .doesNotContain("column_99");
    assertThat(report.lines()).allMatch(line -> line.length() <= 60);
  }

  @Test
  void drawsLevelsAsATree() {
    DrillDownLevel companies =
        new DrillDownLevel(
            List.of("company"),
            List.of("net", "tax"),
            1,
            2,
            List.of(
                new DrillDownLevel.Group(List.of("C"), true, null, List.of("4", "1")),
                new DrillDownLevel.Group(List.of("B"), false, List.of("7", "1"), List.of("7", "1")),
                new DrillDownLevel.Group(
                    List.of("A"), true, List.of("10.5", "2"), List.of("10", "3"))));
    DrillDownLevel accounts =
        new DrillDownLevel(
            List.of("company", "account"),
            List.of("net", "tax"),
            400,
            3,
            List.of(
                new DrillDownLevel.Group(
                    asList("A", null), true, List.of("5", "1"), List.of("5", "1")),
                new DrillDownLevel.Group(
                    List.of("A", "9"), true, List.of("5.5", "1"), List.of("5", "1")),
                new DrillDownLevel.Group(List.of("Z", "1"), true, List.of("1", "1"), null)));
    ComparisonSummary summary =
        new ComparisonSummary(
            SUMMARY.counts, List.of(), List.of(), List.of(), List.of(companies, accounts), false);

    assertThat(printPlain(80, 50, HEADER, ROWS, summary).lines())
        .startsWith(
            "company / account  result       total  source  target  difference",
            "─────────────────  ───────────  ─────  ──────  ──────  ──────────",
            "C                  target only  net               4.0        -4.0",
            "                                tax               1.0        -1.0",
            "A                  differs      net      10.5    10.0        +0.5",
            "│                               tax       2.0     3.0        -1.0",
            "├─ 9               differs      net       5.5     5.0        +0.5",
            "└─ NULL            rows differ  net       5.0     5.0         0.0",
            "B                  identical    net       7.0     7.0",
            "Z",
            "└─ 1               source only  net       1.0                +1.0",
            "                                tax       1.0                +1.0",
            "By company: 3 groups, 1 identical, 2 differing.",
            "By company, account: 403 groups, 400 identical, 3 differing; 400 not shown.");
  }

  @Test
  void doesNotReportEqualTotalsAsIdentical() {
    DrillDownLevel level =
        new DrillDownLevel(
            List.of("org"),
            List.of("net"),
            1,
            0,
            List.of(new DrillDownLevel.Group(List.of("A"), false, List.of("1"), List.of("1"))));
    ComparisonSummary summary =
        new ComparisonSummary(Counts.NONE, List.of(), List.of(), List.of(), List.of(level), true);

    assertThat(printPlain(80, 50, HEADER, List.of(), summary))
        .contains("TOTALS MATCH", "Only totals were compared")
        .doesNotContain("IDENTICAL");
  }

  private static String printPlain(
      int width, int limit, ResultHeader header, List<Difference> rows, ComparisonSummary summary) {
    return print(
        CapturedConsole.createTerminal(width, Map.of("NO_COLOR", "1")),
        limit,
        header,
        rows,
        summary);
  }

  private static String print(
      CapturedConsole captured,
      int limit,
      ResultHeader header,
      List<Difference> rows,
      ComparisonSummary summary) {
    Report report =
        new TableReport(captured.console.getOut(), captured.console.getTerminal(), limit);
    report.add(header, rows);
    report.finish(summary);
    return captured.getOut();
  }
}
