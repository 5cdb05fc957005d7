package io.tieout.historywriter.repair;

import io.tieout.connectors.TaskTransactions;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.Column;
import io.tieout.core.repair.RepairStaging;
import io.tieout.core.repair.RepairStep;
import io.tieout.core.repair.RowLookup;
import io.tieout.historywriter.repair.RepairStagingTable.State;
import io.tieout.historywriter.table.AuxiliaryDdl;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.RepairReply;
import io.tieout.protocol.RepairTask;
import io.tieout.protocol.Reply;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Runs one {@link RepairTask}. */
public final class RepairTaskRunner {
  private static final String INDEX_COLUMN = "tieout_index";

  private final TaskTransactions transactions;
  private final CorrelationId correlationId;
  private final RepairTask task;

  private interface StagingAction {
    /** Returns whether the repair has been committed. */
    boolean run(RepairStagingTable table, TargetSession db) throws SQLException;
  }

  public RepairTaskRunner(RepairTask task, TaskTransactions transactions) {
    this.task = task;
    this.correlationId = task.correlationId;
    this.transactions = transactions;
  }

  public Reply run() {
    if (task instanceof RepairTask.LookUpRows) {
      RowLookup lookup = ((RepairTask.LookUpRows) task).lookup;
      return new RepairReply.RowsFound(
          correlationId,
          transactions.read(
              "the rows of " + lookup.table + " that the reverse script must restore",
              false,
              "",
              session -> lookUpRows(lookup, session)));
    }
    if (task instanceof RepairTask.CreateStaging) {
      return write(
          ((RepairTask.CreateStaging) task).staging,
          (table, db) -> {
            table.createIfMissing();
            return false;
          });
    }
    if (task instanceof RepairTask.StageSteps) {
      RepairTask.StageSteps stage = (RepairTask.StageSteps) task;
      return write(
          stage.staging,
          (table, db) -> {
            table.insertChunk(stage.number, stage.steps);
            return false;
          });
    }
    if (task instanceof RepairTask.ApplySteps) {
      RepairTask.ApplySteps apply = (RepairTask.ApplySteps) task;
      return write(apply.staging, (table, db) -> applySteps(apply.chunkCount, table, db));
    }
    if (task instanceof RepairTask.AbortSteps) {
      return write(
          ((RepairTask.AbortSteps) task).staging,
          (table, db) -> table.exists() && table.leaveStagedState(State.ABORTED) == State.APPLIED);
    }
    RepairStaging staging = ((RepairTask.DropStaging) task).staging;
    write(
        staging,
        (table, db) -> {
          table.drop();
          return false;
        });
    // In its own transaction, because another account may own an expired table.
    return write(
        staging,
        (table, db) -> {
          table.dropExpiredTables();
          return false;
        });
  }

  private Reply write(RepairStaging staging, StagingAction action) {
    boolean isCommitted =
        transactions.write(
            SourceText.of(staging.target),
            session -> {
              TargetSession db = session.openTarget();
              try {
                return action.run(new RepairStagingTable(staging, db), db);
              } catch (SQLException e) {
                throw session.classifyError(
                    e, "Cannot use a staging table in the schema of " + staging.target, 0);
              }
            });
    return isCommitted ? new RepairReply.Committed(correlationId) : new Reply.Done(correlationId);
  }

  private boolean applySteps(int chunkCount, RepairStagingTable table, TargetSession db)
      throws SQLException {
    State state = table.leaveStagedState(State.APPLIED);
    if (state != State.STAGED) {
      return state == State.APPLIED;
    }
    for (int number = 1; number <= chunkCount; number++) {
      for (RepairStep step : table.readChunk(number)) {
        transactions.context.checkCancelled();
        runStep(step, db);
      }
    }
    return true;
  }

  private static void runStep(RepairStep step, TargetSession db) {
    String action = "Cannot repair " + step.table;
    try {
      if (step.kind == RepairStep.Kind.CHECK) {
        for (String statement : step.statements) {
          db.run(statement);
        }
        return;
      }
      long[] rowCounts =
          step.kind == RepairStep.Kind.INSERT
              ? db.runBatch(step.statements)
              : db.runBatchWithoutHiddenCascades(step.statements);
      if (LongStream.of(rowCounts).anyMatch(rowCount -> rowCount != step.rowCount)) {
        throw new UserErrorException(
            action
                + ": a row has changed since it was compared, or a trigger skipped its statement.");
      }
    } catch (SQLException e) {
      throw db.session.classifyError(e, action, 0);
    }
  }

  private static RowLookup.Result lookUpRows(RowLookup lookup, DatabaseSession session)
      throws SQLException {
    // The comparison has rejected a policy that the job does not accept.
    session.allowRowSecurity();
    StringBuilder index = new StringBuilder("case");
    List<List<List<String>>> rows = new ArrayList<>();
    for (String condition : lookup.conditions) {
      index.append(" when ").append(condition).append(" then ").append(rows.size());
      rows.add(new ArrayList<>());
    }
    String selectList = String.join(", ", lookup.columns);
    List<Column> columns = session.describeQuery("select " + selectList + " from " + lookup.table);
    List<Column> selected = new ArrayList<>(columns);
    selected.add(AuxiliaryDdl.declareInteger(INDEX_COLUMN));
    session.selectRows(
        selected,
        String.format(
            "(select %s, %s end as %s from %s where (%s)) matched",
            selectList,
            index,
            INDEX_COLUMN,
            lookup.table,
            String.join(") or (", lookup.conditions)),
        row -> {
          List<String> cells = new ArrayList<>();
          for (Column column : selected) {
            cells.add(row.render(cells.size(), column.kind));
          }
          rows.get(Integer.parseInt(cells.remove(columns.size()))).add(cells);
        });
    return new RowLookup.Result(columns, rows);
  }
}
