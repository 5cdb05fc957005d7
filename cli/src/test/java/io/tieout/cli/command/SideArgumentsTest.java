package io.tieout.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SideArgumentsTest {
  @Test
  void aFileUrlIsAConnectionAndATable() {
    SideArguments sides =
        new SideArguments(
            List.of("s3://key:se/cret@bucket/daily/a%20b.csv?region=eu-west-1", "pom.xml"));

    assertThat(sides.source.url).isEqualTo("s3://key:se/cret@bucket/daily/?region=eu-west-1");
    assertThat(sides.source.table).isEqualTo("a b.csv");
    assertThat(sides.target.table).isEqualTo("pom.xml");
  }

  @Test
  void aUrlThatIsFollowedByATableIsADirectory() {
    SideArguments sides =
        new SideArguments(List.of("file:///sales.parquet", "part-0", "file:///data/*/b.jsonl"));

    assertThat(sides.source.url).isEqualTo("file:///sales.parquet");
    assertThat(sides.source.table).isEqualTo("part-0");
    assertThat(sides.target.table).isEqualTo("*/b.jsonl");
  }
}
