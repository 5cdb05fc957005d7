package io.tieout.core.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.WithNull;
import org.junit.jupiter.api.Test;

class ResultJsonTest {
  private static final ResultHeader HEADER =
      new ResultHeader(List.of("id"), List.of("note", "amount"), List.of("id", "amount"));
  private static final ComparisonSummary SUMMARY =
      new ComparisonSummary(
          new Counts(5_000_000_000L, 2, 3, 4),
          List.of(
              new ComparisonSummary.ColumnCount(
                  "note", 1, new DifferencePattern("spaces differ", "trim: true")),
              new ComparisonSummary.ColumnCount("amount", 2, null)),
          List.of("extra"),
          List.of("spare"),
          List.of(
              new DrillDownLevel(
                  List.of("org"),
                  List.of("amount"),
                  10,
                  2,
                  List.of(
                      new DrillDownLevel.Group(
                          asList((String) null), true, List.of("1"), asList((String) null)),
                      new DrillDownLevel.Group(List.of("b"), true, null, List.of("2"))))),
          true);

  @Test
  void writesOneLinePerDifference() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new JsonLinesWriter(out)
        .writeDifferences(
            HEADER,
            List.of(
                new Difference(
                    Difference.Op.U,
                    List.of("2"),
                    List.of(1),
                    asList(null, "10.5"),
                    asList(null, "9")),
                new Difference(
                    Difference.Op.D, List.of("3"), List.of(), null, List.of("é\n", "1"))));

    assertThat(out.toString(UTF_8).replace('"', '\''))
        .isEqualTo(
            "{'op':'U','key':{'id':'2'},'changed':['amount'],'source':{'note':null,'amount':'10.5'},'target':{'note':null,'amount':'9'}}\n"
                + "{'op':'D','key':{'id':'3'},'target':{'note':'é\\n','amount':'1'}}\n");
  }

  @Test
  void theSummaryHasItsDerivedCounts() {
    assertThat(ResultJson.write(SUMMARY).replace('"', '\''))
        .startsWith(
            "{'summary':{'source_rows':5000000005,'target_rows':5000000006,'identical':5000000000,"
                + "'different':2,'only_in_source':3,'only_in_target':4,'within_tolerance':0,'accepted':0,'stale':0,'expired':0,'unmatched_columns':['extra','spare'],")
        .contains("'levels':[{'keys':['org'],'compared':12,'identical':10,'differing':2,");
  }

  @Test
  void readsBackWhatItWrote() {
    Progress progress =
        new Progress(
            1,
            2,
            3,
            4,
            List.of(
                TableProgress.ofWaiting("a"),
                TableProgress.ofRunning("b", new Progress(5, 6, 7, 8)),
                TableProgress.ofEnded("c", TableResult.Outcome.ONLY_IN_SOURCE, 9)));
    JsonLine headerLine = ResultJson.read(ResultJson.write(HEADER));
    JsonLine progressLine = ResultJson.read(ResultJson.write(progress));
    JsonLine summaryLine = ResultJson.read(ResultJson.write(SUMMARY));

    assertThat(headerLine.readHeader()).usingRecursiveComparison().isEqualTo(HEADER);
    assertThat(progressLine.readProgress()).usingRecursiveComparison().isEqualTo(progress);
    assertThat(summaryLine.readComparisonSummary()).usingRecursiveComparison().isEqualTo(SUMMARY);
  }

  @Property(tries = 200)
  void roundTripsAnyText(
      @ForAll Difference.Op op, @ForAll @WithNull String key, @ForAll @WithNull String value) {
    Difference difference =
        new Difference(
            op,
            asList(key),
            op == Difference.Op.U ? List.of(0) : List.of(),
            op == Difference.Op.D ? null : asList(value, "1"),
            op == Difference.Op.I ? null : asList("", value));
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    new JsonLinesWriter(lines).writeDifferences(HEADER, List.of(difference, difference));

    assertThat(DifferenceLines.countLines(lines.toByteArray())).isEqualTo(2);
    assertThat(DifferenceLines.read(HEADER, lines.toByteArray()))
        .usingRecursiveComparison()
        .isEqualTo(List.of(difference, difference));
  }
}
