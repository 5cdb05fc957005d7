package io.tieout.connectors.dialect;

import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UnresolvedHostException;
import io.tieout.core.error.UserErrorException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Classifies errors as transient or permanent, by SQLSTATE and one engine's vendor codes. */
public class SqlExceptionClassifier {
  public static final String ROW_SECURITY_ADVICE =
      "Rows that row-level security hides cannot be compared or loaded. Connect as a user that bypasses it, or accept the filtered rows with `row_security: true` in the dataset (--row-security for diff).";

  /** Lost or refused connection, shutdown, too many connections, conflict with another session. */
  private static final Pattern TRANSIENT_STATE =
      Pattern.compile("08(?!004).*|57P0[123]|53300|40001|40P01");

  private static final Pattern DRIVER_AFFIXES =
      Pattern.compile(
          "^(\\(conn=\\d+\\) |ERROR: |FATAL: )|\\s+Position: \\d+|; SQL statement:.*| \\[\\d+-\\d+]$",
          Pattern.DOTALL);

  private static final int MAX_CAUSE_COUNT = 10;

  private final Set<Integer> transientCodes;
  private final Set<Integer> missingTableCodes;
  private final Set<Integer> dataErrorCodes;

  public SqlExceptionClassifier(
      Set<Integer> transientCodes, Set<Integer> missingTableCodes, Set<Integer> dataErrorCodes) {
    this.transientCodes = transientCodes;
    this.missingTableCodes = missingTableCodes;
    this.dataErrorCodes = dataErrorCodes;
  }

  /** {@code action} is the start of a sentence, such as "Cannot read `orders`". */
  public TieoutException classify(SQLException error, String action, int line) {
    String message = action + ": " + extractReason(error);
    if (isRowSecurityError(error)) {
      return new UserErrorException(message + ". " + ROW_SECURITY_ADVICE, line);
    }
    if (isUnknownHost(error)) {
      return new UnresolvedHostException(action + ": the host is not known.", line);
    }
    boolean isTransient =
        TRANSIENT_STATE.matcher(String.valueOf(error.getSQLState())).matches()
            || transientCodes.contains(error.getErrorCode());
    return isTransient
        ? new TransientException(message, error)
        : new UserErrorException(message, line);
  }

  /** Drivers wrap the resolver's exception at different depths. */
  public static boolean isUnknownHost(SQLException error) {
    return Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSE_COUNT)
        .anyMatch(UnknownHostException.class::isInstance);
  }

  /** Returns the database's error message on one line. */
  public static String extractReason(SQLException error) {
    return DRIVER_AFFIXES
        .matcher(String.valueOf(error.getMessage()))
        .replaceAll("")
        .replaceAll("\\s+", " ");
  }

  /**
   * SQLSTATE 23000 is any constraint; the codes are MariaDB's, SQL Server's, Oracle's and HANA's.
   */
  public static boolean isUniqueViolation(SQLException error) {
    return "23505".equals(error.getSQLState())
        || ("23000".equals(error.getSQLState())
            && Set.of(1062, 2601, 2627, 1, 301).contains(error.getErrorCode()));
  }

  public boolean isMissingTable(SQLException error) {
    return Set.of("42P01", "42S02").contains(String.valueOf(error.getSQLState()))
        || missingTableCodes.contains(error.getErrorCode());
  }

  /** The standard's data exceptions, and MariaDB's "data truncated". */
  public boolean isDataError(SQLException error) {
    return String.valueOf(error.getSQLState()).matches("22...|01000")
        || dataErrorCodes.contains(error.getErrorCode());
  }

  protected boolean isRowSecurityError(SQLException error) {
    return false;
  }
}
