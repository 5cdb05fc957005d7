package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.tieout.connectors.ConnectionUrl;
import io.tieout.core.job.FileOptions;
import io.tieout.testbed.TestDatabase;
import io.tieout.testbed.TestHost;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.parquet.format.CompressionCodec;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Objects on S3Proxy and on mock servers. */
@Tag("server")
class S3Test extends DirectoryFixture {
  private static final String KEY_ID = "reader";
  private static final String SECRET = "se/cr+et" + TestDatabase.PASSWORD;
  private static final String BUCKET = "exports";

  private static BlobStoreContext context;
  private static S3Proxy server;

  private final String prefix = UUID.randomUUID() + "/daily";
  private String credentials = KEY_ID + ":" + SECRET + "@";
  private String options = "";

  @BeforeAll
  static void startServer() throws Exception {
    context = ContextBuilder.newBuilder("transient").build(BlobStoreContext.class);
    context.getBlobStore().createContainerInLocation(null, BUCKET);
    server =
        S3Proxy.builder()
            .blobStore(context.getBlobStore())
            .awsAuthentication(AuthenticationType.AWS_V4, KEY_ID, SECRET)
            .ignoreUnknownHeaders(true)
            .endpoint(URI.create("http://" + TestHost.LOOPBACK + ":0"))
            .build();
    server.start();
  }

  @AfterAll
  static void stopServer() throws Exception {
    server.stop();
    context.close();
  }

  @Override
  String getUrl() {
    return "s3://"
        + credentials
        + BUCKET
        + "/"
        + prefix
        + "?endpoint=http://"
        + TestHost.LOOPBACK
        + ":"
        + server.getPort()
        + options;
  }

  @Test
  void readsALargeObjectInRangesAndParts() throws Exception {
    putObject(
        prefix + "/big one.csv",
        IntStream.range(0, 100_000)
            .mapToObj(id -> id + ",\"a\nb\"\n")
            .collect(joining("", "\"id\",v\n", ""))
            .getBytes(UTF_8));

    try (FileStore store = openStore()) {
      FileTable table =
          new FileTable(
              "big one.csv", new FileSelector(store).findFiles("big one.csv"), createOptions());
      List<List<String>> rows = readCells(table, 0, 500_001);
      rows.addAll(readCells(table, 500_001, table.endAddress));

      assertThat(rows)
          .isEqualTo(
              IntStream.range(0, 100_000)
                  .mapToObj(id -> List.of(String.valueOf(id), "a\nb"))
                  .collect(toList()));
    }
  }

  @Test
  void readsADirectoryOfParquetFiles() throws IOException {
    ParquetFileBuilder builder =
        new ParquetFileBuilder("required int32 id;", CompressionCodec.ZSTD, false);
    builder.addRowGroup(List.of(builder.createRow().append("id", 7)));
    byte[] part = Files.readAllBytes(builder.write(directory.resolve("part")));
    putObject(prefix + "/sales/day=1/part.parquet", part);
    putObject(prefix + "/sales/day=2/part.parquet", part);

    assertThat(readRows("table: sales")).containsExactly("id|day", "7|1", "7|2");
  }

  @Test
  void aListingHasEveryPage() {
    IntStream.range(0, 1005).forEach(part -> putObject(prefix + "/" + part + ".csv", new byte[1]));

    try (FileStore store = openStore()) {
      assertThat(store.listNames("", 1)).hasSize(1005);
    }
  }

  @Test
  void aListingWithoutABodyIsAnError() throws IOException {
    HttpServer broken =
        startMock(
            exchange -> {
              exchange.sendResponseHeaders(200, -1);
              exchange.close();
            });
    options = "&endpoint=" + toUrl(broken);
    try (FileStore store = openStore()) {
      assertThatThrownBy(() -> store.listNames("", 1)).hasMessageContaining("incomplete listing");
    } finally {
      broken.stop(0);
    }
  }

  @Test
  void readsNothingOutsideItsPrefix() {
    byte[] table = "id\n1\n".getBytes(UTF_8);
    putObject(prefix + "2/t.csv", table);
    putObject(prefix.replace("daily", "t.csv"), table);

    for (String name :
        List.of("../t.csv", "../*.csv", "/t.csv", "x/../../t.csv", "2/t.csv", "**/*.csv", "..")) {
      assertRejected("table: '" + name + "'", "no such file");
    }
  }

  @Test
  void anObjectThatChangesIsRefused() {
    putObject(prefix + "/t.csv", "id\n1\n".getBytes(UTF_8));
    try (FileStore store = openStore()) {
      DataFile unread = store.findFile("t.csv").orElseThrow();
      FileTable table =
          new FileTable("t.csv", List.of(store.findFile("t.csv").orElseThrow()), createOptions());
      putObject(prefix + "/t.csv", "id\n2\n".getBytes(UTF_8));

      assertThatThrownBy(() -> unread.readBytes(0, 1))
          .hasMessageContaining("changed during the run");
      assertThatThrownBy(() -> readCells(table, 0, table.endAddress))
          .hasMessageContaining("changed during the run");
    }
  }

  @Test
  void aResponseThatIsCutShortIsFetchedAgain() throws IOException {
    byte[] table = "id\n1\n2\n".getBytes(UTF_8);
    AtomicInteger getCount = new AtomicInteger();
    HttpServer flaky =
        startMock(
            exchange -> {
              exchange.getResponseHeaders().add("ETag", "\"1\"");
              if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.getResponseHeaders().add("Content-Length", String.valueOf(table.length));
                exchange.sendResponseHeaders(200, -1);
              } else {
                exchange.sendResponseHeaders(206, table.length);
                exchange
                    .getResponseBody()
                    .write(table, 0, getCount.incrementAndGet() == 1 ? 5 : table.length);
                exchange.getResponseBody().flush();
              }
              exchange.getResponseBody().close();
            });
    options = "&endpoint=" + toUrl(flaky);
    try {
      assertThat(readRows("table: t.csv")).containsExactly("id", "1", "2");
      assertThat(getCount).hasValue(2);
    } finally {
      flaky.stop(0);
    }
  }

  @Test
  void exchangesAWebIdentityTokenForCredentials() throws IOException {
    putObject(prefix + "/t.csv", "id\n1\n".getBytes(UTF_8));
    List<String> requests = new CopyOnWriteArrayList<>();
    byte[] answer =
        ("<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>"
                + KEY_ID
                + "</AccessKeyId><SecretAccessKey>"
                + SECRET
                + "</SecretAccessKey><SessionToken>s</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>")
            .getBytes(UTF_8);
    HttpServer tokenService =
        startMock(
            exchange -> {
              requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
              exchange.sendResponseHeaders(200, answer.length);
              exchange.getResponseBody().write(answer);
              exchange.close();
            });
    credentials = "";
    options =
        "&role_arn=audit&sts_endpoint="
            + toUrl(tokenService)
            + "&web_identity_token_file="
            + Files.writeString(directory.resolve("token"), "identity\n");
    try {
      assertThat(readRows("table: t.csv")).containsExactly("id", "1");
      assertThat(requests)
          .singleElement()
          .asString()
          .contains("RoleArn=audit", "WebIdentityToken=identity");
    } finally {
      tokenService.stop(0);
    }
  }

  @Test
  void anErrorNamesItsCauseAndNoSecret() {
    credentials = KEY_ID + ":wrong" + TestDatabase.PASSWORD + "@";
    assertThatThrownBy(() -> readRows("table: t.csv"))
        .hasMessageContainingAll("403", "s3://exports/")
        .hasMessageNotContaining(TestDatabase.PASSWORD);
    credentials = KEY_ID + "@";
    assertRejected("table: t.csv", "no credentials");
    options = "&regoin=eu-west-1";
    assertRejected("table: t.csv", "`region`");
    assertThat(
            ConnectionUrl.parse("s3://k:s@b/a/b?region=r&session_token=t").formatWithoutPassword())
        .isEqualTo("s3://k@b/a/b?region=r");
  }

  private FileStore openStore() {
    ConnectionUrl url = ConnectionUrl.parse(getUrl());
    return ((FileEngine) url.getEngine()).openStore(url.toJdbcUrl(), url.getProperties());
  }

  private static ReadOptions createOptions() {
    return new ReadOptions(FileOptions.NONE, true, column -> false, false, () -> {});
  }

  private static void putObject(String key, byte[] bytes) {
    BlobStore blobs = context.getBlobStore();
    blobs.putBlob(BUCKET, blobs.blobBuilder(key).payload(bytes).build());
  }

  private static HttpServer startMock(HttpHandler handler) throws IOException {
    HttpServer mock = HttpServer.create(new InetSocketAddress(TestHost.LOOPBACK, 0), 0);
    mock.createContext("/", handler);
    mock.start();
    return mock;
  }

  private static String toUrl(HttpServer mock) {
    return "http://" + TestHost.LOOPBACK + ":" + mock.getAddress().getPort();
  }
}
