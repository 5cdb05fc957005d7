package io.tieout.coordinator.console.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.job.JobFile;
import io.tieout.core.job.Target;
import io.tieout.core.result.Preview;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TimelineTest {
  private static final Target TARGET =
      JobFile.parse(
              "name: t\nload: {source: {connection: a, table: s}, target: {connection: a, table: h}}",
              Map.of())
          .getJob()
          .findLoad()
          .orElseThrow()
          .target;

  @Test
  void showsTheTimesOfAnAdoptedSnapshot() {
    Timeline timeline =
        createTimeline(
            List.of("dbt_valid_from", "dbt_valid_to"), List.of("2022-01-01", "2022-01-05"));

    assertThat(timeline.versions)
        .extracting(version -> version.from)
        .containsExactly("2022-01-01", "2022-01-05");
  }

  @Test
  void prefersItsOwnColumnToOneThatWasLoadedFromASnapshot() {
    Timeline timeline =
        createTimeline(
            List.of("dbt_valid_from", "valid_from"), List.of("2021-01-01", "2022-01-01"));

    assertThat(timeline.versions).extracting(version -> version.from).containsExactly("2022-01-01");
  }

  private static Timeline createTimeline(List<String> columns, List<String> row) {
    return new Timeline(TARGET, new Preview(columns, List.of(), List.of(row), false));
  }
}
