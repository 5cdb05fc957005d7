package io.tieout.connectors.dialect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tieout.connectors.ConnectionUrl;
import io.tieout.connectors.SessionPool;
import io.tieout.connectors.dataset.Relation;
import io.tieout.connectors.dataset.Scan;
import io.tieout.connectors.jdbc.DriverLoader;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.TableList;
import io.tieout.core.replication.DatabaseIdentity;
import io.tieout.core.value.LogicalType;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The contract tests that each engine's test inherits. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class DialectContract {
  protected TestDatabase database;
  private SessionPool pool;

  /** A type, a literal of it, and the output form of that value. */
  public static final class Example {
    final String type;
    final String literal;
    final String output;

    public Example(String type, String literal, String output) {
      this.type = type;
      this.literal = literal;
      this.output = output;
    }
  }

  protected abstract TestDatabase createDatabase() throws IOException;

  protected abstract List<Example> getExamples();

  protected abstract String getCaseInsensitiveType();

  protected String getBigintType() {
    return "bigint";
  }

  /** Whether a table can be read by ranges of an indexed number. */
  protected boolean supportsRangeScans() {
    return true;
  }

  /** Whether the dialect knows the engine's text rules. If not, it must reject such datasets. */
  protected boolean supportsExactText() {
    return true;
  }

  /** Connects through Tieout's driver loader, without the session settings. */
  protected static TestDatabase openDatabase(String url) {
    ConnectionUrl parsed = ConnectionUrl.parse(url);
    return new TestDatabase(
        url, () -> DriverLoader.connect(parsed.toJdbcUrl(), parsed.getProperties()));
  }

  @BeforeAll
  void connect() throws IOException {
    database = createDatabase();
    pool = new SessionPool(() -> ConnectionUrl.parse(database.getUrl()));
  }

  @AfterAll
  void disconnect() {
    pool.close();
  }

  @Test
  void readsEachTypeAsItsOutputFormAndNullAsNull() {
    for (Example example : getExamples()) {
      database.createTable(
          "typed", "id int, v " + example.type + " null", "1, " + example.literal, "2, null");

      assertThat(readRows("table: typed"))
          .as(example.type + " " + example.literal)
          .containsExactlyInAnyOrder("1|" + example.output, "2|null");
    }
  }

  @Test
  void findsKeysAndPartitionColumnsWithQuotedNames() {
    String order = quote("Order Lines");
    // Oracle allows no double quote in a name.
    String quotedName =
        read(DatabaseSession::describeServer).startsWith("Oracle") ? "a`b" : "a\"`b";
    database.createTable(
        order,
        quote("select")
            + " int, "
            + quote(quotedName)
            + " int, "
            + quote("n")
            + " int, t varchar(9), primary key ("
            + quote(quotedName)
            + ", "
            + quote("select")
            + ")");
    database.execute(
        "create index by_n on " + order + " (" + quote("n") + ", t)",
        "create index by_t on " + order + " (t)");

    DatasetMetadata metadata =
        withRelation(
            "table: order lines",
            (relation, session) -> relation.readMetadata(session, DatabaseIdentity.UNKNOWN));

    assertThat(metadata.primaryKey).containsExactly(quotedName, "select");
    assertThat(metadata.partitionColumns)
        .extracting(partitionColumn -> partitionColumn.name)
        .isEqualTo(supportsRangeScans() ? List.of(quotedName, "n") : List.of());
    List<TableList.ListedTable> tables = read(session -> session.listBaseTables(null));
    assertThat(tables).extracting(table -> table.name).contains("Order Lines");
  }

  @Test
  void groupsTextExactlyForAnyCollationOrLength() {
    String note = "'" + "w".repeat(3000);
    database.createTable(
        "words",
        "w " + getCaseInsensitiveType() + ", note varchar(4000)",
        "'a', " + note + "1'",
        "'A', " + note + "2'",
        "'a ', " + note + "1'",
        "'a', " + note + "1'",
        "'B', null");
    if (!supportsExactText()) {
      assertThatThrownBy(() -> readRows("table: words, columns: [w], distinct: true"))
          .hasMessageContaining("as a `query`");
      return;
    }

    assertThat(readRows("table: words, columns: {w: w, n: count(*)}"))
        .containsExactlyInAnyOrder("a|2", "A|1", "a |1", "B|1");
    assertThat(readRows("table: words, columns: [w], distinct: true")).hasSize(4);
    assertThat(readRows("table: words, columns: [note], distinct: true")).hasSize(3);
    assertThat(
            readRows(
                "table: words, columns: {n: count(distinct w), notes: count(distinct note), lo: min(w), hi: max(w)}"))
        .containsExactly("4|2|A|a ");
  }

  @Test
  void sumsDoNotOverflowAndAveragesAreExact() {
    database.createTable(
        "amounts",
        "g int, n " + getBigintType(),
        "1, 9223372036854775807",
        "1, 9223372036854775807",
        "1, 0",
        "2, null");

    assertThat(
            readRows(
                "table: amounts, columns: {g: g, total: SUM(n), mean: avg(n), spread: max(n) - min(n)}"))
        .containsExactlyInAnyOrder(
            "1|18446744073709551614|6148914691236517204.6666666666666667|9223372036854775807",
            "2|null|null|null");
    assertThat(
            readRows(
                "table: amounts, columns: {g: g, n_rows: count(*)}, having: n_rows > 1 and avg(n) > 0"))
        .containsExactly("1|3");
    assertThat(
            readRows("table: amounts, columns: {kind: \"'all'\", half: g + 1, n_rows: count(*)}"))
        .containsExactlyInAnyOrder("all|2|3", "all|3|1");
    assertThat(readRows("table: amounts, columns: {x: g + count(*), g: g}"))
        .containsExactlyInAnyOrder("4|1", "3|2");
    assertThatThrownBy(() -> readRows("table: amounts, columns: {x: g + sum(n)}"))
        .hasMessageMatching("(?i).*`g` is outside any aggregate.*");
  }

  @Test
  void stepsJoinsAndWindowsComposeButAWindowIsNeverSplit() {
    database.createTable("heads", "id int primary key, org int", "1, 7", "2, 7", "3, 8");
    database.createTable("items", "id int, n int, primary key (id, n)", "1, 10", "1, 20", "2, 5");
    String joined = "table: heads h, join: [{table: items, on: items.id = h.id, type: left}]";
    String windowed = "table: heads, columns: {id: id, running: sum(org) over (order by id)}";

    assertThat(readRows(joined)).containsExactlyInAnyOrder("1|7|10", "1|7|20", "2|7|5", "3|8|null");
    assertThat(
            readRows(
                joined
                    + ", steps: [{name: sums, columns: {id: id, total: sum(n)}}, {name: large, where: sums.total > 5}]"))
        .containsExactly("1|30");
    assertThat(readRows(windowed)).containsExactlyInAnyOrder("1|7", "2|14", "3|22");
    assertThat(
            withRelation(
                    windowed,
                    (relation, session) -> relation.readMetadata(session, DatabaseIdentity.UNKNOWN))
                .partitionColumns)
        .isEmpty();
    assertThat(
            withRelation(
                    joined + ", columns: {org: org, n: count(distinct n)}",
                    (relation, session) -> relation.readMetadata(session, DatabaseIdentity.UNKNOWN))
                .partitionColumns)
        .isEmpty();
  }

  @Test
  void bindsVariablesAsLiterals() {
    String query =
        "select :v as v, ':v' as w" + read(session -> session.getDialect().getEmptyFrom());
    for (String value :
        List.of("o'k", "\\'; drop table x; --", "$$ /* \" ` :v ?", "é😀\n", "a\\\nb")) {
      Job job =
          JobFile.parse(buildJobYaml("query: \"" + query + " -- :other\""), Map.of("v", value))
              .getJob();

      if (supportsExactText() || !value.contains("\\")) {
        assertThat(readRows(job)).containsExactly(value + "|:v");
      } else {
        assertThatThrownBy(() -> readRows(job)).hasMessageContaining("backslash");
      }
    }
  }

  @Test
  void aJobCannotWrite() {
    database.createTable("guarded", "id int", "1");

    for (String dataset :
        List.of(
            "query: select 1 as id; delete from guarded",
            "table: guarded, where: \"true) or (true\"")) {
      assertThatThrownBy(() -> readRows(dataset)).isInstanceOf(UserErrorException.class);
    }
    assertThat(readRows("table: guarded")).containsExactly("1");
  }

  @Test
  void reportsErrorsWithLineNumber() {
    database.createTable("customers", "customer_id int");

    assertThatThrownBy(() -> readRows("table: custmers"))
        .hasMessageMatching("(?i).*custmers.*Did you mean `customers`\\?");
    assertThatThrownBy(() -> readRows("table: customers, columns: [id]"))
        .hasMessageMatching("(?i).*Did you mean `customer_id`\\?");
    assertThatThrownBy(() -> readRows("table: customers,\n    where: nonesuch > 1"))
        .isInstanceOfSatisfying(
            UserErrorException.class, error -> assertThat(error.toFailure().line).isEqualTo(4))
        .hasMessageContaining("nonesuch");
  }

  @Test
  void aRunningQueryCanBeCancelled() {
    database.createTable("ten", "n int", "0 1 2 3 4 5 6 7 8 9".split(" ", -1));
    List<String> copies = List.of("a b c d e f g h i j k l".split(" ", -1));
    String slowQuery =
        "select count(*) from ten "
            + String.join(", ten ", copies)
            + " where "
            + String.join(".n + ", copies)
            + ".n < 0";
    CompletableFuture<DatabaseSession> started = new CompletableFuture<>();
    CompletableFuture<Void> query =
        CompletableFuture.runAsync(
            () ->
                read(
                    session -> {
                      started.complete(session);
                      session.streamRows(slowQuery, List.of(LogicalType.INTEGER), row -> {});
                      return 0;
                    }),
            task -> new Thread(task).start());

    await()
        .atMost(Duration.ofSeconds(50))
        .ignoreExceptionsInstanceOf(SQLException.class)
        .until(
            () -> {
              if (query.isDone()) {
                return true;
              }
              started.get().cancel();
              return false;
            });

    assertThat(query).isCompletedExceptionally();
  }

  protected <T> T read(SessionPool.TransactionCallback<T> callback) {
    return pool.read(SourceText.of("db"), "it", false, "", callback);
  }

  protected static void listTables(String url) {
    try (SessionPool other = new SessionPool(() -> ConnectionUrl.parse(url))) {
      other.read(SourceText.of("db"), "it", false, "", session -> session.listBaseTables(null));
    }
  }

  private String quote(String name) {
    return read(session -> session.getDialect().quote(name));
  }

  private interface RelationCallback<T> {
    T run(Relation relation, DatabaseSession session) throws SQLException;
  }

  private <T> T withRelation(String dataset, RelationCallback<T> action) {
    return withRelation(JobFile.parse(buildJobYaml(dataset), Map.of()).getJob(), action);
  }

  private <T> T withRelation(Job job, RelationCallback<T> action) {
    return read(
        session ->
            action.run(
                Relation.bind(
                    new DatasetQuery("", job.findSource().orElseThrow(), job.variables, ""),
                    session),
                session));
  }

  protected List<String> readRows(String dataset) {
    return readRows(JobFile.parse(buildJobYaml(dataset), Map.of()).getJob());
  }

  protected List<String> readRows(Job job) {
    return withRelation(
        job,
        (relation, session) -> {
          List<String> rows = new ArrayList<>();
          Scan.createSample(relation, 100, session)
              .run(
                  row ->
                      rows.add(
                          relation.getColumns().stream()
                              .map(
                                  column ->
                                      String.valueOf(row.get(column.position).render(column.kind)))
                              .collect(joining("|"))));
          return rows;
        });
  }

  protected static String buildJobYaml(String dataset) {
    return "name: contract\ncompare:\n  source: {connection: db, "
        + dataset
        + "}\n  target: {connection: db, table: unused}\n";
  }
}
