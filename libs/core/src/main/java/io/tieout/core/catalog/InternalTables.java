package io.tieout.core.catalog;

import java.util.regex.Pattern;

/** The names of the tables that loads and repairs create in a target's schema for their state. */
public final class InternalTables {
  public static final String LOAD_HISTORY = "tieout_loads";

  private static final String NAME = LOAD_HISTORY + "|tieout_[a-z]+_\\p{XDigit}{12}\\w*";
  private static final Pattern SIMPLE_NAME = Pattern.compile("(?i)" + NAME);
  private static final Pattern QUOTED_NAME =
      Pattern.compile("(?is)(.*\\.)?[\"`\\[]?(" + NAME + ")[\"`\\]]?");

  private InternalTables() {}

  /** {@code name} has no schema and no quotes. */
  public static boolean isReservedName(String name) {
    return SIMPLE_NAME.matcher(name).matches();
  }

  /** {@code sql} is a table's name as a statement has it, with or without schema and quotes. */
  public static boolean isReservedIdentifier(String sql) {
    return QUOTED_NAME.matcher(sql).matches();
  }
}
