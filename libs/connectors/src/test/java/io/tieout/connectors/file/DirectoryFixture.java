package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.connectors.ConnectionUrl;
import io.tieout.connectors.SessionPool;
import io.tieout.connectors.dataset.Relation;
import io.tieout.connectors.dataset.Scan;
import io.tieout.connectors.dialect.RowSelection;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.FileOptions;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.DatasetQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A file connection on a temporary directory, with helpers that read datasets from it. */
abstract class DirectoryFixture {
  @TempDir Path parentDirectory;
  Path directory;
  SessionPool pool;

  @BeforeEach
  void connect() throws IOException {
    directory = Files.createDirectory(parentDirectory.resolve("folder"));
    pool = createPool();
  }

  @AfterEach
  void disconnect() {
    pool.close();
  }

  SessionPool createPool() {
    return new SessionPool(() -> ConnectionUrl.parse(getUrl()));
  }

  String getUrl() {
    return directory.toUri().toString();
  }

  void writeFile(String name, String text) throws IOException {
    Files.write(directory.resolve(name), text.getBytes(UTF_8));
  }

  static FileTable openTable(Path path, FileOptions options) {
    String name = path.getFileName().toString();
    return new FileTable(
        name,
        List.of(LocalFile.of(name, path)),
        new ReadOptions(options, true, column -> false, false, () -> {}));
  }

  /** The cells of each row in a range of addresses, with NULL as empty text. */
  static List<List<String>> readCells(FileTable table, long from, long to) {
    int[] columns = IntStream.range(0, table.columns.size()).toArray();
    List<List<String>> rows = new ArrayList<>();
    table.readRows(
        from,
        to,
        RowSelection.of(columns),
        row ->
            rows.add(
                IntStream.of(columns)
                    .mapToObj(
                        cell ->
                            Objects.toString(row.render(cell, table.columns.get(cell).kind), ""))
                    .collect(toList())));
    return rows;
  }

  static DatasetQuery createQuery(String fields) {
    String dataset = "{connection: files, " + fields + "}";
    Job job =
        JobFile.parse(
                "name: t\nvariables: {least: 5}\ncompare: {source: "
                    + dataset
                    + ", target: "
                    + dataset
                    + "}",
                Map.of())
            .getJob();
    return new DatasetQuery(
        UUID.randomUUID().toString(), job.findSource().orElseThrow(), job.variables, "");
  }

  /** The columns' names, then each row, with | between cells. */
  List<String> readRows(String fields) {
    return pool.read(
        SourceText.of("files"),
        "it",
        false,
        "",
        session -> {
          Relation relation = pool.getRelation(createQuery(fields), session);
          List<String> rows = new ArrayList<>();
          rows.add(relation.getColumns().stream().map(column -> column.name).collect(joining("|")));
          Scan.createSample(relation, 100, session)
              .run(
                  row ->
                      rows.add(
                          relation.getColumns().stream()
                              .map(
                                  output ->
                                      String.valueOf(row.get(output.position).render(output.kind)))
                              .collect(joining("|"))));
          return rows;
        });
  }

  void assertRejected(String fields, String... expected) {
    assertThatThrownBy(() -> readRows(fields))
        .isInstanceOf(UserErrorException.class)
        .hasMessageContainingAll(expected);
  }
}
