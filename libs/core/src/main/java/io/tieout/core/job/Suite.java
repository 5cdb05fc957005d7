package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The {@code suite} section of a job. A dataset in it has neither a table nor a query unless the
 * job states one: the engine assigns its table once it has listed the schemas.
 */
public final class Suite {
  /** The schema of one side. */
  public static final class SchemaReference {
    public final SourceText connection;

    /** Null for the connection's default schema. */
    public final @Nullable SourceText schema;

    public SchemaReference(SourceText connection, @Nullable SourceText schema) {
      this.connection = connection;
      this.schema = schema;
    }

    @Override
    public String toString() {
      return connection + (schema == null ? "" : ": " + schema);
    }
  }

  /** An entry of {@code tables}. */
  public static final class TableEntry {
    public final SourceText name;

    /** Includes the fields of {@code defaults} that name no column. */
    public final Compare compare;

    TableEntry(SourceText name, Compare compare) {
      this.name = name;
      this.compare = compare;
    }
  }

  public final SchemaReference source;
  public final SchemaReference target;

  /** Globs of table names; empty for all tables. */
  public final List<SourceText> include;

  public final List<SourceText> exclude;
  public final boolean structure;

  /** Each column that it names applies only to the tables that have that column. */
  public final Compare defaults;

  public final List<TableEntry> tables;

  /** Each entry names its table. */
  public final List<AcceptedDifference> accept;

  /** Applies to the totals of all tables. */
  public final Expectations expect;

  Suite(
      SchemaReference source,
      SchemaReference target,
      List<SourceText> include,
      List<SourceText> exclude,
      boolean structure,
      Compare defaults,
      List<TableEntry> tables,
      List<AcceptedDifference> accept,
      Expectations expect) {
    this.source = source;
    this.target = target;
    this.include = List.copyOf(include);
    this.exclude = List.copyOf(exclude);
    this.structure = structure;
    this.defaults = defaults;
    this.tables = List.copyOf(tables);
    this.accept = List.copyOf(accept);
    this.expect = expect;
  }

  /**
   * Creates a suite of every table in the default schemas of the connections of {@code defaults}.
   */
  public static Suite of(Compare defaults, boolean structure) {
    return new Suite(
        new SchemaReference(defaults.source.connection, null),
        new SchemaReference(defaults.target.connection, null),
        List.of(),
        List.of(),
        structure,
        defaults,
        List.of(),
        List.of(),
        Expectations.NONE);
  }

  /** The defaults, then each entry of {@code tables}. */
  public List<Compare> listComparisons() {
    return Stream.concat(Stream.of(defaults), tables.stream().map(table -> table.compare))
        .collect(toList());
  }
}
