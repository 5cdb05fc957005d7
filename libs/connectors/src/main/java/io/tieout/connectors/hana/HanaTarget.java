package io.tieout.connectors.hana;

import io.tieout.connectors.dialect.DdlRunner;
import io.tieout.connectors.dialect.HistoryDialect;
import io.tieout.connectors.dialect.TargetDdl;
import io.tieout.connectors.jdbc.JdbcTarget;
import java.sql.SQLException;

/** Writes to SAP HANA's column store. DDL commits. */
final class HanaTarget extends JdbcTarget {
  HanaTarget(HanaSession hana) {
    super(hana);
  }

  @Override
  public TargetDdl getDdl() {
    return new HanaDdl(this);
  }

  /** The read-only mode persists across transactions. */
  @Override
  public void begin() throws SQLException {
    run("set transaction read write");
  }

  @Override
  public HistoryDialect createHistoryDialect() {
    return new HistoryDialect(
        this, "lower(bintohex(hash_md5(to_binary(%s || '|' || to_varchar(%s)))))");
  }

  @Override
  public DdlRunner createDdlRunner() {
    return new HanaDdlRunner(this);
  }
}
