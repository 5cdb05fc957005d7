package io.tieout.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AcceptEditorTest {
  private static final String SIDES =
      "  source: {connection: a, table: t}\n  target: {connection: a, table: u}\n";
  private static final String OLD = "{key: {id: 1}, source: {}, reason: old}";
  private static final String NEW = "{key: {id: 2}, source: {}, reason: new}";

  @Test
  void appendsAListToABlockBeforeTheCommentsThatFollowIt() {
    String job =
        "# \uD83D\uDE00\ncompare:\n"
            + SIDES
            + "  keys:\n    - id  # why\n    # - other%s\n\n# The name.\nname: n\n";
    assertThat(addEntry(String.format(job, ""), false))
        .isEqualTo(String.format(job, "\n  accept:\n    - " + NEW));
  }

  @Test
  void keepsTheCommentsOfABlockListAndRemovesAWholeEntry() {
    String job =
        "name: n\ncompare:\n  accept:\n  - key: {id: 0}\n    source: {}\n    reason: first\n  # Ticket 7.\n  - "
            + OLD
            + "\n"
            + SIDES;
    String expected =
        "name: n\ncompare:\n  accept:\n  # Ticket 7.\n  - " + OLD + "\n  - " + NEW + "\n" + SIDES;

    assertThat(addEntry(job, true)).isEqualTo(expected);
    assertThat(addEntry(job.replace("\n", "\r\n"), true)).isEqualTo(expected.replace("\n", "\r\n"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name: n\ncompare:\n" + SIDES + "  accept: [" + OLD + "]  # note",
        "name: n\ncompare:\n  accept: " + OLD + "\n" + SIDES,
        "name: n\ncompare:\n" + SIDES + "  accept:\n    - " + OLD,
        "{name: n, compare: {accept: ["
            + OLD
            + "], source: {connection: a, table: t}, target: {connection: a, table: u}}}"
      })
  void addsToAndRemovesFromAnyFormOfList(String job) {
    assertThat(parseEntries(addEntry(job, false)))
        .extracting(entry -> entry.reason)
        .containsExactly("old", "new");
    assertThat(parseEntries(addEntry(job, true)))
        .extracting(entry -> entry.reason)
        .containsExactly("new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"  accept:\n", "  accept: []\n", "  accept: ~\n"})
  void fillsAnEmptyList(String field) {
    assertThat(parseEntries(addEntry("name: n\ncompare:\n" + field + SIDES, false))).hasSize(1);
  }

  private static String addEntry(String job, boolean removesFirst) {
    return JobFile.parse(job, Map.of())
        .editAccept(List.of(NEW), parseEntries(job).subList(0, removesFirst ? 1 : 0));
  }

  private static List<AcceptedDifference> parseEntries(String job) {
    return JobFile.parse(job, Map.of()).getJob().findCompare().orElseThrow().accept;
  }
}
