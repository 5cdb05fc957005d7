package io.tieout.coordinator.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.error.UserErrorException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
  @ParameterizedTest
  @CsvSource({
    "*/15 * * * *, UTC, 2022-06-30T10:15:00Z, 2022-06-30T10:30:00Z",
    "* * * * *, UTC, 2022-06-30T10:15:59.999Z, 2022-06-30T10:16:00Z",
    "0 6 * * MON-FRI, UTC, 2022-07-01T06:00:00Z, 2022-07-04T06:00:00Z",
    "0 6 * * 0, UTC, 2022-07-01T06:00:00Z, 2022-07-03T06:00:00Z",
    "0 6 * * 7, UTC, 2022-07-01T06:00:00Z, 2022-07-03T06:00:00Z",
    "0 0 31 * *, UTC, 2022-05-31T00:00:00Z, 2022-07-31T00:00:00Z",
    "0 0 15 * MON, UTC, 2022-07-12T00:00:00Z, 2022-07-15T00:00:00Z",
    "0 0 29 2 *, UTC, 2022-01-01T00:00:00Z, 2024-02-29T00:00:00Z",
    "30 2 * * *, Europe/Berlin, 2022-03-26T01:30:00Z, 2022-03-27T01:30:00Z",
    "30 2 * * *, Europe/Berlin, 2022-10-29T00:30:00Z, 2022-10-30T00:30:00Z",
    "30 2 * * *, Europe/Berlin, 2022-10-30T00:30:00Z, 2022-10-31T01:30:00Z",
    "30 2 * * *, Europe/Berlin, 2022-10-30T01:10:00Z, 2022-10-31T01:30:00Z"
  })
  void computesNextTimeInZone(String cron, String zone, Instant after, Instant next) {
    assertThat(new Schedule(cron, zone).getNextTime(after)).isEqualTo(next);
  }

  @ParameterizedTest
  @CsvSource({
    "61 * * * *, minute must",
    "0 25 * * *, hour must",
    "0 0 32 * *, day of the month must",
    "0 0 1 13 *, month must be from 1 to 12",
    "0 0 * * FUN, day of the week must",
    "*/0 * * * *, minute must",
    "5- * * * *, minute must",
    "0 0 ? * *, day of the month must",
    "0 0 * *, This one has 4",
    "@daily, This one has 1"
  })
  void namesInvalidField(String cron, String expectedMessage) {
    assertThatThrownBy(() -> new Schedule(cron, null))
        .isInstanceOf(UserErrorException.class)
        .hasMessageContaining(expectedMessage);
  }

  @Test
  void rejectsUnknownZone() {
    assertThatThrownBy(() -> new Schedule("* * * * *", "Berlin"))
        .isInstanceOf(UserErrorException.class)
        .hasMessageContaining("`Berlin`");
  }
}
