package io.tieout.connectors.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.connectors.ConnectionUrl;
import io.tieout.connectors.SessionPool;
import io.tieout.connectors.dataset.Relation;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.value.LogicalType;
import io.tieout.testbed.EmulatedEngine;
import io.tieout.testbed.EmulatedEngineDriver;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The contract for an engine that H2 emulates, whose SQL is also checked against golden files. */
public abstract class EmulatedEngineContract extends DialectContract {
  private static final List<Column> COLUMNS =
      Stream.concat(
              Stream.of(LogicalType.values())
                  .map(
                      kind ->
                          Column.ofDeclared(
                              kind.name().toLowerCase(Locale.ROOT) + "_value",
                              kind,
                              kind == LogicalType.INTEGER ? Column.BIGINT_DIGITS : 0)),
              Stream.of(
                  Column.ofDeclared("code", LogicalType.TEXT, 10),
                  Column.ofDeclared("essay", LogicalType.TEXT, 65_535),
                  Column.ofDeclared("amount", LogicalType.DECIMAL, 0)
                      .withType(LogicalType.DECIMAL, 15, 2)))
          .collect(toList());

  protected abstract EmulatedEngine getEngine();

  @Override
  protected TestDatabase createDatabase() {
    return openDatabase(getEngine().createUrl());
  }

  protected boolean isRealServer() {
    return EmulatedEngine.findRealServer(getEngine().getScheme()).isPresent();
  }

  /** No real server validates the golden files: check any change against the vendor's manual. */
  @Test
  void generatesGoldenSql() throws IOException {
    TestDatabase emulated = openDatabase(getEngine().createEmulatedUrl());
    emulated.createTable(
        "sales", "id int primary key, region varchar(9), n int, amount decimal(9, 2)");
    String dataset =
        "table: sales, where: region <> :v, columns: {region: region, total: sum(n), mean: avg(amount), first: min(region), kinds: count(distinct region)}";
    emulated.execute("create unique index by_n on sales (n, region)");
    Job job = JobFile.parse(buildJobYaml(dataset), Map.of("v", "é'\\\n")).getJob();
    List<String> sql = new ArrayList<>();
    try (SessionPool pool = new SessionPool(() -> ConnectionUrl.parse(emulated.getUrl()))) {
      pool.read(
          SourceText.of("db"),
          "it",
          false,
          "",
          session -> {
            sql.add(
                Relation.bind(
                        new DatasetQuery("", job.findSource().orElseThrow(), job.variables, ""),
                        session)
                    .toSql());
            sql.add(session.getDialect().addLimit("select a from t", 0));
            sql.add(session.getDialect().addLimit("select a from t", 5));
            sql.add(session.getDialect().selectRowAt("select a from t order by a", 5));
            COLUMNS.stream()
                .filter(column -> column.kind.isDateTime())
                .forEach(column -> sql.add(session.getDialect().toSelected("a", column)));
            TableName sales = session.findTables(null, "sales").get(0);
            sql.addAll(
                session
                    .openTarget()
                    .getDdl()
                    .widenColumn(sales, session.getDialect().foldCase("n"), "bigint"));
            return sql.addAll(buildTargetSql(session.openTarget()));
          });
    }
    assertMatchesGoldenFile(sql, getEngine().getScheme() + ".sql");
  }

  /** The SQL for invisible columns, privileges, policies and the transfer of text and times. */
  @Test
  void readsInvisibleColumnsWithGoldenSql() throws IOException {
    TestDatabase emulated = openDatabase(getEngine().createEmulatedUrl());
    emulated.execute(
        "create table secrets (code char(3), happened timestamp invisible)",
        "insert into secrets (code, happened) values ('a', '2018-11-04 00:30:00')");
    List<String> cells = new ArrayList<>();
    List<String> sql;
    try (SessionPool pool = new SessionPool(() -> ConnectionUrl.parse(emulated.getUrl()))) {
      sql =
          pool.read(
              SourceText.of("db"),
              "it",
              false,
              "",
              session ->
                  EmulatedEngineDriver.recordSql(
                      () -> {
                        TableName table = session.findTables(null, "secrets").get(0);
                        assertThat(session.findTableListRestriction(null)).isEmpty();
                        assertThat(session.hasRowSecurityPolicy(table)).isFalse();
                        List<Column> columns = session.describeColumns(table).readable;
                        session.selectRows(
                            columns,
                            session.getDialect().quoteTable(table),
                            row ->
                                columns.forEach(
                                    column ->
                                        cells.add(row.get(column.position).render(column.kind))));
                        session.openTarget().openBulkLoad(table, columns).finish();
                        return session.beginWithSnapshot();
                      }));
    }

    assertThat(cells).hasSize(2).endsWith("2018-11-04T00:30:00");
    assertMatchesGoldenFile(sql, getEngine().getScheme() + "-source.sql");
  }

  private static void assertMatchesGoldenFile(List<String> sql, String fileName)
      throws IOException {
    Path actual = Files.write(Path.of("target", fileName), sql);
    assertThat(actual)
        .usingCharset(UTF_8)
        .hasSameTextualContentAs(Path.of("src/test/resources", fileName), UTF_8);
  }

  private static List<String> buildTargetSql(TargetSession db) throws SQLException {
    TableName table = new TableName("DWH", "HISTORY");
    List<String> definitions =
        new ArrayList<>(
            List.of(
                db.getDdl().quoteNewColumn("version_id")
                    + " "
                    + db.getDdl().buildIdentityType(null, new ArrayList<>())));
    for (Column column : COLUMNS) {
      definitions.add(
          db.getDdl().quoteNewColumn(column.name)
              + " "
              + db.getDdl().toSqlType(column, false, true));
    }
    List<String> sql = new ArrayList<>(db.getDdl().createTable(table, definitions, true));
    sql.addAll(
        List.of(
            db.getDdl().buildPrimaryKey(table, COLUMNS.subList(0, 2)),
            db.getDdl().buildCurrentIndex(table, "key_hash", "is_current"),
            db.getDdl().addColumns(table, List.of("a int", "b int")),
            db.getDdl().alterType(table, "A", "decimal(20, 2)"),
            db.getDdl().createSequence(table),
            db.getDdl().buildNextValue(table),
            db.getDdl().createStaging(table, "select a from t"),
            db.buildUpdate(
                "history",
                "t",
                Map.of("A", "s.a"),
                "staged s",
                db.buildNullSafeEquals("t.k", "s.k")),
            db.buildDelete("history", "t", "staged s", "t.k = " + db.collateHash("s.k"))));
    return sql;
  }
}
