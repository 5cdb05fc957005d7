package io.tieout.connectors.dialect;

import io.tieout.core.plan.Column;
import io.tieout.core.plan.RepairScriptSpec;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The syntax that a history-writer needs, beyond a {@link ScriptDialect}, to apply a repair. */
public interface RepairDialect {
  /** The first statements of the repair's transaction on {@code tables}. */
  List<String> buildSetup(List<RepairScriptSpec> tables);

  /** Statements that run the {@code checks} of a script, and raise an error if one fails. */
  List<String> buildCheckStatements(List<String> checks);

  /** Null if each update and delete must be a statement of its own. */
  default @Nullable ValuesJoin getValuesJoin() {
    return null;
  }

  /** Joins an UPDATE or a DELETE to a list of rows. */
  interface ValuesJoin {
    /** The keyword that precedes the list in an UPDATE, or else in a DELETE. */
    String getKeyword(boolean isUpdate);

    /**
     * A NULL that gives its type to a column of the list. With {@code isCompared}, that column is
     * an operand of {@link ScriptDialect#buildEquality}.
     */
    String buildTypedNull(String table, String columnSql, Column column, boolean isCompared);
  }
}
