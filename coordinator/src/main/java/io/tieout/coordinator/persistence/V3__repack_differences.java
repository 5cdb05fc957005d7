package io.tieout.coordinator.persistence;

import io.tieout.core.result.DifferenceLines;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.ResultJson;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;

/** Populates the columns and table of V2 from V1's data. Flyway parses the class name. */
final class V3__repack_differences extends BaseJavaMigration {
  private static final int FETCH_ROWS = 8;

  @Override
  public void migrate(Context context) throws SQLException {
    repackBatches(context.getConnection());
    fillFindingCounts(context.getConnection());
  }

  private static void fillFindingCounts(Connection connection) throws SQLException {
    try (Statement read = connection.createStatement();
        PreparedStatement write =
            connection.prepareStatement("update run set found = ? where id = ?")) {
      read.setFetchSize(FETCH_ROWS);
      ResultSet finished =
          read.executeQuery("select id, summary from run where summary is not null");
      while (finished.next()) {
        write.setLong(1, ResultJson.read(finished.getString(2)).readRunSummary().countFindings());
        write.setString(2, finished.getString(1));
        write.execute();
      }
    }
  }

  private static void repackBatches(Connection connection) throws SQLException {
    try (Statement read = connection.createStatement();
        PreparedStatement write =
            connection.prepareStatement(
                "insert into difference_batch values (?, ?, ?, ?, ?, ?, ?)")) {
      read.setFetchSize(FETCH_ROWS);
      // A run that has not finished starts again, and needs none of what it stored.
      ResultSet oldBatches =
          read.executeQuery(
              "select id, attempt, header, last_number - line_count, lines from run join plain_batch using (attempt) where run_id = id and status = 'FINISHED'");
      while (oldBatches.next()) {
        ResultHeader header = ResultJson.read(oldBatches.getString(3)).readHeader();
        BatchWriter writer = new BatchWriter(header, oldBatches.getLong(4), false);
        writer.add(DifferenceLines.read(header, oldBatches.getBytes(5)));
        for (DifferenceBatch batch : writer.drainBatches()) {
          write.setString(1, oldBatches.getString(1));
          write.setInt(2, oldBatches.getInt(2));
          write.setLong(3, batch.lastNumber);
          write.setInt(4, batch.count);
          write.setBytes(5, batch.compressedLines);
          write.setBytes(6, batch.terms);
          write.setBytes(7, batch.identities);
          write.execute();
        }
      }
      read.execute("drop table plain_batch");
    }
  }
}
