package io.tieout.connectors.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("server")
class PostgresJitTest {
  private static final TestDatabase DATABASE = PostgresServer.getShared().createDatabase();

  @ParameterizedTest
  @CsvSource({
    "14, 4, aarch64-unknown-linux-gnu, off",
    "14, 4, x86_64-pc-linux-gnu, on",
    "11, 22, aarch64-unknown-linux-gnu, off",
    "15, 8, aarch64-apple-darwin21.5.0, off",
    "15, 9, aarch64-unknown-linux-gnu, on",
    "18, 0, aarch64-unknown-linux-gnu, on"
  })
  void leavesJitOffOnArm64WithoutTheFix(
      int majorVersion, int minorVersion, String platform, String expected) throws SQLException {
    try (Connection connection = DATABASE.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(
          "create function public.version() returns text language sql as $$select 'PostgreSQL on "
              + platform
              + "'$$; set local search_path = public, pg_catalog; set local jit = off");

      statement.execute(PostgresJit.buildEnableSql(majorVersion, minorVersion));

      ResultSet setting = statement.executeQuery("show jit");
      setting.next();
      assertThat(setting.getString(1)).isEqualTo(expected);
    }
  }
}
