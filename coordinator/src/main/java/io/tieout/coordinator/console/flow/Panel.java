package io.tieout.coordinator.console.flow;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.toList;

import io.quarkus.qute.RawString;
import io.tieout.core.result.JobPlan;
import io.tieout.core.result.PlanExplanation;
import io.tieout.core.result.Preview;
import io.tieout.reports.CellText;
import io.tieout.reports.RowsHtml;
import java.util.List;

/** A titled section with text, SQL or rows. */
public final class Panel {
  public final String title;
  public final String text;
  public final String sql;
  public final RawString rows;

  private Panel(String title, String text, String sql, String rows) {
    this.title = title;
    this.text = text;
    this.sql = sql;
    this.rows = new RawString(rows);
  }

  static Panel ofText(String title, String text) {
    return new Panel(title, text, "", "");
  }

  static Panel ofSql(String title, String sql) {
    return new Panel(title, "", sql, "");
  }

  public static Panel ofRows(String title, Preview preview) {
    return new Panel(
        title,
        preview.rows.isEmpty() ? "There are no rows." : "",
        "",
        RowsHtml.renderPreview(preview));
  }

  public static List<Panel> ofPlans(JobPlan plan) {
    return plan.comparisons.stream().map(Panel::ofPlan).collect(toList());
  }

  static Panel ofPlan(PlanExplanation plan) {
    return ofText(
        plan.header.table == null ? "Method" : CellText.formatName(plan.header.table),
        plan.method
            + " Keys: "
            + CellText.formatNames(plan.header.keys)
            + ". "
            + formatCount(plan.partitions.size(), "partition")
            + ".");
  }
}
