package io.tieout.core.structure;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.result.StructureDifference.Category;
import java.util.List;
import java.util.stream.Stream;

/** A primary, unique or foreign key, or an index. Its name is not part of its structure. */
public final class KeyStructure {
  public final Category category;

  /** Column names, or the text of an expression in place of one. */
  public final List<String> columns;

  /** Without its schema; empty unless this is a foreign key. */
  public final String referencedTable;

  public final List<String> referencedColumns;

  /** Clauses that mean the same on every engine, such as {@code on delete cascade}; or empty. */
  public final String clauses;

  /** Clauses that can be compared only within one engine, such as an index method; or empty. */
  public final String engineClauses;

  /** An index that the engine creates by itself for a foreign key. */
  public final boolean implicit;

  public KeyStructure(
      @JsonProperty("category") Category category,
      @JsonProperty("columns") List<String> columns,
      @JsonProperty("referencedTable") String referencedTable,
      @JsonProperty("referencedColumns") List<String> referencedColumns,
      @JsonProperty("clauses") String clauses,
      @JsonProperty("engineClauses") String engineClauses,
      @JsonProperty("implicit") boolean implicit) {
    this.category = category;
    this.columns = List.copyOf(columns);
    this.referencedTable = referencedTable;
    this.referencedColumns = List.copyOf(referencedColumns);
    this.clauses = clauses;
    this.engineClauses = engineClauses;
    this.implicit = implicit;
  }

  public static KeyStructure ofIndex(
      Category category,
      List<String> columns,
      boolean partial,
      String engineClauses,
      boolean implicit) {
    return new KeyStructure(
        category, columns, "", List.of(), partial ? "partial" : "", engineClauses, implicit);
  }

  public static KeyStructure ofForeignKey(
      List<String> columns,
      String referencedTable,
      List<String> referencedColumns,
      String clauses,
      String engineClauses) {
    return new KeyStructure(
        Category.FOREIGN_KEY,
        columns,
        referencedTable,
        referencedColumns,
        clauses,
        engineClauses,
        false);
  }

  /**
   * The clauses for two referential actions in lower-case SQL. Those that change no row are
   * omitted.
   */
  public static String formatActions(String onDelete, String onUpdate) {
    return Stream.of("on delete " + onDelete, "on update " + onUpdate)
        .filter(clause -> !clause.endsWith("restrict") && !clause.endsWith("no action"))
        .collect(joining(" "));
  }

  /** Such as "foreign key (customer_id) references customer (id) on delete cascade". */
  public String formatDefinition() {
    String reference =
        referencedTable.isEmpty()
            ? ""
            : "references " + referencedTable + " (" + String.join(", ", referencedColumns) + ")";
    return Stream.of(
            category.getLabel(),
            "(" + String.join(", ", columns) + ")",
            reference,
            clauses,
            engineClauses)
        .filter(part -> !part.isEmpty())
        .collect(joining(" "));
  }
}
