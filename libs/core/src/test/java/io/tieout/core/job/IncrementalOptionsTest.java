package io.tieout.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncrementalOptionsTest {
  private static final String SIDES =
      "source: {connection: a, table: t, where: 'v = :v'}, target: {connection: a, table: u}";

  private static IncrementalOptions parseOptions(String section, String fields, String variable) {
    return JobFile.parse(
            "name: n\n" + section + ": {" + SIDES + ", " + fields + "}", Map.of("v", variable))
        .getJob()
        .incremental;
  }

  @Test
  void parsesUnitsAndHashesVariables() {
    String fields = "incremental: {full_every: 7d, max_wal: 500MB}";
    IncrementalOptions options = parseOptions("compare", fields, "1");
    assertThat(options.fullInterval).isEqualTo(Duration.ofDays(7));
    assertThat(options.maxWalBytes).isEqualTo(500L << 20);
    assertThat(options.jobHash)
        .isEqualTo(parseOptions("compare", fields, "1").jobHash)
        .isNotEqualTo(parseOptions("compare", fields, "2").jobHash);
    assertThat(parseOptions("load", "incremental: false", "1")).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "compare|incremental: sometimes|true or false",
        "compare|incremental: {max_wal: 10}|500MB",
        "compare|incremental: {full_every: 0s}|positive",
        "compare|incremental: {exclusive_target: true}|only to a `load`",
        "load|incremental: true, changes: {type: a, order: b}|`changes`",
      })
  void rejectsInvalidOptions(String section, String fields, String messagePart) {
    assertThatThrownBy(() -> parseOptions(section, fields, "1")).hasMessageContaining(messagePart);
  }
}
