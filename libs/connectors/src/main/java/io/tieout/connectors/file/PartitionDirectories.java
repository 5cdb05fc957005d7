package io.tieout.connectors.file;

import io.tieout.core.config.UrlParts;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The columns that directories named {@code key=value} give a file, as Hive and Spark write them.
 */
final class PartitionDirectories {
  private static final Pattern DIRECTORY = Pattern.compile("([^/=]+)=([^/]*)/");
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private PartitionDirectories() {}

  /** Adds a text column and its value for each key that is not one of {@code columns} already. */
  static void addColumns(String fileName, List<Column> columns, Row values) {
    for (Matcher directory = DIRECTORY.matcher(fileName); directory.find(); ) {
      String key = UrlParts.decode(directory.group(1));
      if (columns.stream().noneMatch(column -> column.name.equalsIgnoreCase(key))) {
        columns.add(Column.ofDeclared(key, LogicalType.TEXT, 0).withTypeName("text"));
        if (directory.group(2).equals(NULL_VALUE)) {
          values.addNull();
        } else {
          values.addText(UrlParts.decode(directory.group(2)));
        }
      }
    }
  }
}
