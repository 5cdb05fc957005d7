package io.tieout.core.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.job.JobFile;
import io.tieout.core.job.Target;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadGuardsTest {
  private static final Instant CHANGE_TIME = Instant.parse("2022-06-30T00:00:00Z");
  private static final TargetState UNCHANGED_FILTER = createState(null, false);

  @ParameterizedTest
  @CsvSource({"0, 0, false", "1, 1, true", "10, 11, false", "11, 44, false", "11, 43, true"})
  void defaultLimitRejectsDeletingAllRowsOrOverTenRowsAndOneQuarter(
      long deleteCount, long rowCount, boolean rejected) {
    assertThat(
            LoadGuards.findViolation(
                    parseSpec("", LoadColumn.Role.KEY),
                    UNCHANGED_FILTER,
                    deleteCount,
                    deleteCount,
                    rowCount)
                .isPresent())
        .isEqualTo(rejected);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "5, 5", "2.5%, 25", "90%, 900"})
  void maxDeletesIsInclusive(String limit, long maxCount) {
    LoadSpec spec = parseSpec("max_deletes: " + limit, LoadColumn.Role.KEY);
    assertThat(LoadGuards.findViolation(spec, UNCHANGED_FILTER, maxCount, maxCount, 1000))
        .isEmpty();
    assertThat(
            LoadGuards.findViolation(spec, UNCHANGED_FILTER, maxCount + 1, maxCount + 1, 1000)
                .orElseThrow())
        .contains("`max_deletes: " + limit + "`", (maxCount + 1) + " of the 1000");
  }

  @ParameterizedTest
  @CsvSource({"-1, 1, false", "0, 1, true", "1, 1, true", "1, 0, false"})
  void rejectsChangesNotLaterThanLastRun(
      long lastRunOffsetSeconds, long changeCount, boolean rejected) {
    TargetState state = createState(CHANGE_TIME.plusSeconds(lastRunOffsetSeconds), false);
    assertThat(
            LoadGuards.findViolation(parseSpec("", LoadColumn.Role.KEY), state, changeCount, 0, 100)
                .isPresent())
        .isEqualTo(rejected);
  }

  @Test
  void changedFilterRejectsOnlyDeletesFromUnfilteredSnapshotTarget() {
    TargetState state = createState(null, true);
    LoadSpec spec = parseSpec("", LoadColumn.Role.KEY);
    assertThat(LoadGuards.findViolation(spec, state, 1, 1, 100).orElseThrow())
        .contains("conditions");
    assertThat(LoadGuards.findViolation(spec, state, 1, 0, 100)).isEmpty();
    assertThat(
            LoadGuards.findViolation(
                parseSpec("where: id > 0", LoadColumn.Role.KEY), state, 1, 1, 100))
        .isEmpty();
    assertThat(LoadGuards.findViolation(parseSpec("", LoadColumn.Role.ORDER), state, 1, 1, 100))
        .isEmpty();
  }

  private static TargetState createState(Instant lastRunTime, boolean filterChanged) {
    return new TargetState(
        null, 1, CHANGE_TIME, lastRunTime, filterChanged, false, List.of(), null, null);
  }

  private static LoadSpec parseSpec(String targetField, LoadColumn.Role firstRole) {
    String yaml =
        "{name: n, load: {source: {connection: a, table: t}, target: {connection: b, table: u, "
            + targetField
            + "}}}";
    Target target = JobFile.parse(yaml, Map.of()).getJob().findLoad().orElseThrow().target;
    List<LoadColumn> columns =
        List.of(new LoadColumn(Column.ofDeclared("id", LogicalType.INTEGER, 19), firstRole));
    return new LoadSpec(
        "n",
        new LoadOptions("run", CHANGE_TIME, true, false),
        target,
        List.of(),
        columns,
        true,
        "Fake",
        List.of(),
        List.of(),
        "",
        "",
        false,
        null,
        false);
  }
}
