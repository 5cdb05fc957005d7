package io.tieout.connectors.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.connectors.sql.SqlDeterminism;
import io.tieout.connectors.sql.SqlText;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Variable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlDeterminismTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "coalesce(t.v, 0)::numeric(9, 2) * 1.5 in (1, 2) and \"user\" like 'now_a'|",
        "v @> array[1]|",
        "day > current_date - 1|current_date",
        "day > :since|'today'",
        "RANDOM () < 0.5|random",
        "app.lower(v) = 'a'|lower",
        "t.is_visible|is_visible",
        "\"is_visible\"(v)|\"is_visible\"",
        "sum(v) over (order by v)|over",
        "v in (table other)|table",
        "v = @limit|@",
      })
  void findsUnstableToken(String sql, String expected) {
    SqlText text =
        new SqlText(PostgresDialect.SYNTAX, List.of(new Variable("since", List.of("today"))));
    assertThat(SqlDeterminism.findUnstableToken(SourceText.of(sql), text, Set.of("t", "v", "day")))
        .isEqualTo(Optional.ofNullable(expected));
  }
}
