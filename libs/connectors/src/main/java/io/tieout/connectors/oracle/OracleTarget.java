package io.tieout.connectors.oracle;

import io.tieout.connectors.dialect.DdlRunner;
import io.tieout.connectors.dialect.HistoryDialect;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetDdl;
import io.tieout.connectors.jdbc.JdbcTarget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes to Oracle, where DDL commits. */
final class OracleTarget extends JdbcTarget {
  OracleTarget(OracleSession oracle) {
    super(oracle);
  }

  @Override
  public TargetDdl getDdl() {
    return new OracleDdl(this);
  }

  /** Without PURGE, the staged rows would stay in the recycle bin. */
  @Override
  protected String buildDrop(TableName table) {
    return super.buildDrop(table) + " purge";
  }

  @Override
  public HistoryDialect createHistoryDialect() {
    return new HistoryDialect(
        this,
        "lower(rawtohex(standard_hash(%s || '|' || to_char(cast(%s as timestamp), 'YYYY-MM-DD HH24:MI:SS.FF6'), 'MD5')))");
  }

  @Override
  public DdlRunner createDdlRunner() {
    return new OracleDdlRunner(this);
  }

  /** MERGE cannot set a column that its condition reads, so the rows are found first. */
  @Override
  public String buildUpdate(
      String table, String alias, Map<String, String> values, String other, String condition) {
    List<String> selectList = new ArrayList<>(List.of(alias + ".rowid as place"));
    Map<String, String> copied = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          String copy = "value_" + copied.size();
          selectList.add(value + " as " + copy);
          copied.put(name, "matches." + copy);
        });
    String matches =
        String.format(
            "(select %s from %s %s, %s where %s) matches",
            String.join(", ", selectList), table, alias, other, condition);
    return super.buildUpdate(table, "changed", copied, matches, "changed.rowid = matches.place");
  }
}
