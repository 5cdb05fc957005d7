package io.tieout.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuiteParserTest {
  @Test
  void aDatasetTakesEachFieldFromTheMostSpecificSection() {
    Suite suite =
        parseSuite(
            "defaults: {where: 'b = 1'}, tables: {t: {where: 'c = 1', target: {where: 'd = 1'}}, u: }");

    assertThat(suite.listComparisons())
        .extracting(
            compare -> compare.source.steps.get(0).where + ", " + compare.target.steps.get(0).where)
        .containsExactly("b = 1, b = 1", "c = 1, d = 1", "b = 1, b = 1");
    assertThat(suite.listComparisons())
        .allMatch(compare -> compare.source.rowSecurity && !compare.target.rowSecurity);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "defaults: {recheck: {after: soon}}, tables: {t: {}, u: {}} | `after` must be",
        "defaults: {source: {table: t}} | `table` is not a field of `source`",
        "defaults: {accept: []} | cannot be a default",
        "tables: {t: {source: {table: a, query: b}}} | both `table` and `query`",
        "accept: [{key: {}, source: {}, reason: r}] | needs `table`",
        "accept: [{table: t, key: {}, source: {}}] | needs `reason`",
        "accept: [{table: t, key: {}, reason: r}] | needs `source` or `target`",
        "accept: [{table: t, key: {}, source: {a: 1}, target: {b: 1}, reason: r}] | all the columns that differ",
        "accept: [{table: t, key: {}, source: {}, reason: r, until: 2022-02-30}] | a date such as",
        "expect: {min_rows: -1} | a number of rows",
        "expect: {max_differences: 101%} | a percentage"
      })
  void reportsAnInvalidFieldOnce(String fields, String message) {
    assertThat(catchThrowable(() -> parseSuite(fields)).getMessage())
        .contains(message)
        .hasLineCount(1);
  }

  private static Suite parseSuite(String fields) {
    return JobFile.parse(
            "{name: n, suite: {source: {connection: a, where: 'a = 1', row_security: true}, target: {connection: b}, "
                + fields
                + "}}",
            Map.of())
        .getJob()
        .findSuite()
        .orElseThrow();
  }
}
