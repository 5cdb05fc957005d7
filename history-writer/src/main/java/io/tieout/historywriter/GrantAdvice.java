package io.tieout.historywriter;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.SessionPool;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.SqlExceptionClassifier;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.catalog.InternalTables;
import io.tieout.core.job.SourceText;
import io.tieout.historywriter.table.LoadHistoryTable;
import io.tieout.historywriter.table.TargetTable;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** Names the grant that an account lacks on the tables that another account's loads created. */
final class GrantAdvice {
  private static final Pattern DENIED_TABLE =
      Pattern.compile(
          "(?:permission denied for|command denied to user .* for) table .*?tieout_\\w+");

  private GrantAdvice() {}

  /** Wraps {@code action}, which writes the table {@code target}. */
  static <T> SessionPool.TransactionCallback<T> addTo(
      SourceText target, SessionPool.TransactionCallback<T> action) {
    return session -> {
      try {
        return action.run(session);
      } catch (SQLException e) {
        String reason = SqlExceptionClassifier.extractReason(e);
        if (!DENIED_TABLE.matcher(reason).find()) {
          throw e;
        }
        throw target.toError(
            String.format(
                "Cannot load `%s`: %s. The account needs rights on the tables that record loads in the target's schema. %s",
                target,
                reason,
                session.engine.id.equals("postgresql")
                    ? "As their owner, run `grant select, insert, update, delete on "
                        + listTables(target, session)
                        + " to ROLE`."
                    : "Run `grant select, insert, update, delete, create, alter, index, drop on DATABASE.* to USER`."));
      }
    };
  }

  /** Lists all the tables at once, so that one grant is enough. Ends the failed transaction. */
  private static String listTables(SourceText target, DatabaseSession session) throws SQLException {
    TargetSession db = session.openTarget();
    db.run("rollback");
    TableName name = TargetTable.resolveName(target, db);
    boolean isVisible =
        session.findTables(null, InternalTables.LOAD_HISTORY).stream()
            .anyMatch(table -> table.schema.equals(name.schema));
    String prefix = isVisible ? "" : db.quote(name.schema) + ".";
    return new LoadHistoryTable(name, db)
        .findDurableTables().stream().map(table -> prefix + table.name).collect(joining(", "));
  }
}
