package io.tieout.integration.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys in MariaDB character sets that have two encodings of one Unicode character. */
class DuplicateEncodingKeyTest {
  private static final int ROWS = 600;
  private static final String UPDATE = "update t set v = -v where v in (7, 200, 590)";

  @ParameterizedTest
  @CsvSource({"sjis, 5c", "ujis, a1c0", "ujis, 8fa2b7", "armscii8, ac", "cp932, 8790"})
  void recheckReportsEachDifference(String charset, String prefixHex) {
    createTable("s", charset, "x'" + prefixHex + "'");
    createTable("t", charset, "x'" + prefixHex + "'", UPDATE);

    assertThreeUpdates(", recheck: {after: 1ms}");
  }

  /** The literal of 0x8790 is 0x81E0, which sorts before 0x8740. */
  @Test
  void rangesDoNotOverlap() {
    String prefix = "if(seq < 400, x'8740', x'8790')";
    createTable("s", "cp932", prefix);
    createTable("t", "cp932", prefix, UPDATE);

    assertThreeUpdates("");
  }

  @Test
  void pairsTwoEncodingsOfOneKey() {
    createTable("s", "cp932", "x'81e0'");
    createTable("t", "cp932", "x'8790'", UPDATE);

    assertThreeUpdates("");
  }

  @Test
  void recheckReportsAKeyThatOneSideCannotEncode() {
    PipelineFixture.createTable("maria", "s", "id varchar(9) primary key", "values ('a@'), ('b@')");
    PipelineFixture.createTable("maria", "t", "id varchar(9) character set swe7 primary key", "");

    assertThat(runComparison(", recheck: {after: 1ms}").getKeys())
        .containsExactly("I [a@]", "I [b@]");
  }

  private static void createTable(
      String name, String charset, String prefixSql, String... statements) {
    PipelineFixture.createTable(
        "maria",
        name,
        "id varchar(9) character set " + charset + " primary key, v int",
        String.format(
            "select cast(concat(%s, lpad(seq, 4, '0')) as binary), seq from %s",
            prefixSql, PipelineFixture.buildSequenceSql("maria", ROWS)),
        statements);
  }

  private static PipelineFixture.Result runComparison(String extraFields) {
    return PipelineFixture.runComparison(
        "source: {connection: maria, table: s}, target: {connection: maria, table: t}"
            + extraFields,
        PipelineFixture.createConfig(100, 4));
  }

  private static void assertThreeUpdates(String extraFields) {
    PipelineFixture.Result result = runComparison(extraFields);

    assertThat(result.getKeys()).hasSize(3).allMatch(key -> key.startsWith("U "));
    assertThat(result.summary.counts.getSourceRows()).isEqualTo(ROWS);
  }
}
