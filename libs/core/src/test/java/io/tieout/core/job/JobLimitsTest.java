package io.tieout.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobLimitsTest {
  private static final String COMPARE =
      "\ncompare: {source: {connection: sales-db, table: t}, target: {connection: dwh, table: t}}";

  private static JobLimits parseLimits(String section) {
    return JobFile.parse("name: x\nlimits: " + section + COMPARE, Map.of()).getJob().limits;
  }

  @Test
  void appliesToTheNamedConnectionOnly() {
    JobLimits limits =
        parseLimits("{SALES_DB: {sessions: 4, rows_per_second: 1000, max_replica_lag: 2m}}");

    assertThat(limits.get(SourceText.of("sales-db")))
        .usingRecursiveComparison()
        .isEqualTo(new SourceLimits(4, 1000, Duration.ofMinutes(2)));
    assertThat(limits.get(SourceText.of("dwh")).isUnlimited()).isTrue();
    assertThat(limits.findLowestSessionRate()).hasValue(250);
  }

  @Test
  void aRateAloneMeansOneSession() {
    assertThat(parseLimits("{dwh: {rows_per_second: 5}}").get(SourceText.of("dwh")).sessions)
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{source: {sessions: 1}} | Its connections are sales-db, dwh",
        "{sessions: 1} | no such connection",
        "{dwh: {sessions: 0}} | an integer from 1 to 1000",
        "{dwh: {session: 1}} | Did you mean `sessions`",
        "{dwh: {max_replica_lag: 30}} | with a unit",
        "{dwh: {sessions: 1}, DWH: {sessions: 2}} | two entries"
      })
  void rejectsALimitThatWouldHaveNoEffect(String section, String expected) {
    assertThatThrownBy(() -> parseLimits(section)).hasMessageContaining(expected);
  }
}
