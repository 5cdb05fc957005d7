package io.tieout.integration.incremental;

import static io.tieout.integration.incremental.IncrementalFixture.MARIA;
import static io.tieout.integration.incremental.IncrementalFixture.PG;
import static io.tieout.integration.incremental.IncrementalFixture.createTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.testbed.TestDatabase;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the binary log omits, or lists in another form. */
class BinlogTest {
  @RegisterExtension final IncrementalFixture job = new IncrementalFixture();

  @Test
  void runsInFullAfterChangesThatLogDoesNotListByRow() {
    job.setUpComparison("maria", "pg");
    MARIA.execute("create view w as select * from t");
    job.assertFull("first run");
    Map<String, String> reasonsBySql = new LinkedHashMap<>();
    reasonsBySql.put(
        "set binlog_format = statement; update w set v = 1 where id = 1", "statement format");
    reasonsBySql.put(
        "xa start 'x'; update t set v = 1 where id = 2; xa end 'x'; xa prepare 'x'; xa commit 'x'",
        "XA commit");
    reasonsBySql.put("update t set v = 1 where id = 3; reset master to 100", "purged or reset");
    reasonsBySql.put("/* comment */ truncate t", "TRUNCATE");
    reasonsBySql.forEach(
        (sql, reasonPart) -> {
          MARIA.execute(sql.split("; ", -1));
          job.assertFull(reasonPart);
        });
    MARIA.execute(
        "create table other (t int)",
        "insert into t values (1, 1)",
        "flush binary logs",
        "drop table other",
        "insert into t values (2, 2)");
    job.assertIncremental();
  }

  @Test
  void readsMinimalRowImagesOverTls() {
    job.setUpComparison("maria", "pg");
    job.environment.put("TIEOUT_CONNECTION_MARIA", MARIA.getUrl() + "?sslmode=require");
    job.assertFull("first run");
    MARIA.execute(
        "set binlog_row_image = minimal",
        "update t set v = 1 where id = 1",
        "update t set id = 200 where id = 2",
        "delete from t where id = 3");
    assertThat(job.assertIncremental().path("keys_read").asInt()).isEqualTo(4);
  }

  @Test
  void runsInFullOnlyAfterChangeThatMayCascade() {
    createTable(PG, "t", 3);
    MARIA.execute(
        "create table root (id int primary key)",
        "create table parent (note text, id int primary key, foreign key (id) references root (id) on delete cascade)",
        "create table t (id int primary key, v int, foreign key (v) references parent (id) on delete set null on update cascade)",
        "insert into root values (0)",
        "insert into parent values (null, 0)",
        "insert into t values (1, 0), (2, 0)");
    job.setJob(
        "compare", "source: {connection: maria, table: t}, target: {connection: pg, table: t}");
    job.assertFull("first run");
    MARIA.execute(
        "insert into root values (1)",
        "insert into t values (3, 0)",
        "update parent set note = 'a'");
    job.assertIncremental();
    MARIA.execute("update parent set id = 1");
    job.assertFull("cascaded");
    MARIA.execute("delete from root");
    job.assertFull("cascaded");
  }

  @Test
  void namesMissingSettingAndGrant() {
    job.setUpComparison("pg", "maria");
    MARIA.execute(
        "create user log_reader identified by '" + TestDatabase.PASSWORD + "'",
        "grant select on " + MARIA.getName() + ".* to log_reader");
    job.environment.put("TIEOUT_CONNECTION_MARIA", MARIA.getUrlFor("log_reader"));
    job.assertFull("grant replication slave, replication client on *.* to `log_reader`@`%`");
    MARIA.execute("grant replication slave, replication client on *.* to log_reader");
    job.assertFull("could not keep its state");
    job.assertIncremental();
    MARIA.execute("set global binlog_format = mixed");
    try {
      job.assertFull("binlog_format = ROW");
    } finally {
      MARIA.execute("set global binlog_format = row");
    }
  }
}
