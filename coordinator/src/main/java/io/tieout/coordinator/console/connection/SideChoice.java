package io.tieout.coordinator.console.connection;

import io.tieout.coordinator.console.FormFields;

/** The connection, schema and table that the form of a new job has for one side. */
public final class SideChoice {
  /** {@code source} or {@code target}, which its fields' names start with. */
  public final String side;

  public final String connection;

  /** Empty for the default schema. */
  public final String schema;

  public final String table;

  public SideChoice(String side, FormFields form) {
    this.side = side;
    connection = form.getText(side);
    schema = form.getText(side + "_schema").strip();
    table = form.getText(side + "_table").strip();
  }

  /** The value of a dataset's {@code table} that names exactly this table. */
  public String getQualifiedTable() {
    return qualifyTable(schema, table);
  }

  static String qualifyTable(String schema, String table) {
    return (schema.isEmpty() ? "" : quoteName(schema) + ".") + quoteName(table);
  }

  private static String quoteName(String name) {
    return name.matches("[a-z_][a-z0-9_]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
  }
}
