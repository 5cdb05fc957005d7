package io.tieout.connectors.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.connectors.EngineRegistry;
import io.tieout.core.error.Failure;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** A vendor code applies only to the engine that raised it. */
class SqlExceptionClassifierTest {
  @Test
  void aKilledConnectionOnMariaDbIsAMissingPrivilegeOnOracle() {
    SQLException error = new SQLException("", "42000", 1927);

    assertThat(createClassifier("mariadb").classify(error, "Cannot read", 0))
        .isInstanceOf(TransientException.class);
    assertThat(createClassifier("oracle").classify(error, "Cannot read", 0))
        .isInstanceOf(UserErrorException.class);
  }

  @Test
  void aMissingTableOnOracleIsAnOfflineDatabaseOnSqlServer() {
    SQLException error = new SQLException("", "42000", 942);

    assertThat(createClassifier("oracle").isMissingTable(error)).isTrue();
    assertThat(createClassifier("sqlserver").isMissingTable(error)).isFalse();
  }

  @Test
  void detectsOracleDataErrorByVendorCode() {
    SQLException error = new SQLException("ORA-12899: value too large for column", "72000", 12899);

    assertThat(createClassifier("oracle").isDataError(error)).isTrue();
    assertThat(createClassifier("jdbc").isDataError(error)).isFalse();
  }

  @Test
  void detectsUnknownHostAtAnyDepth() {
    SQLException error = new SQLException("", "08006", new IOException(new UnknownHostException()));

    assertThat(createClassifier("oracle").classify(error, "Cannot connect", 4).toFailure())
        .returns(Failure.Category.UNKNOWN_HOST, failure -> failure.category)
        .returns(4, failure -> failure.line);
  }

  private static SqlExceptionClassifier createClassifier(String engineId) {
    return EngineRegistry.getEngine(engineId).createExceptionClassifier();
  }
}
