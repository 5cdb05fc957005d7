package io.tieout.core.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One SELECT over the step before it. */
public final class Step {
  /** The name of the step that a dataset's own fields make. */
  public static final String FIRST = "source";

  /** A table joined to the step's input. */
  public static final class Join {
    public final SourceText table;
    public final SourceText on;
    public final boolean left;

    public Join(
        @JsonProperty("table") SourceText table,
        @JsonProperty("on") SourceText on,
        @JsonProperty("left") boolean left) {
      this.table = table;
      this.on = on;
      this.left = left;
    }
  }

  /** An output column. */
  public static final class Output {
    public final SourceText name;
    /** SQL, or null where {@code columns} is a list and the name is an input column's. */
    public final @Nullable SourceText expression;

    public Output(
        @JsonProperty("name") SourceText name,
        @JsonProperty("expression") @Nullable SourceText expression) {
      this.name = name;
      this.expression = expression;
    }
  }

  public final String name;
  public final List<Join> joins;
  public final @Nullable SourceText where;
  /** Empty for all columns. */
  public final List<Output> columns;

  /** Expressions that take the place of input columns; empty unless {@link #columns} is. */
  public final List<Output> replacements;

  public final boolean distinct;
  public final @Nullable SourceText having;

  public Step(
      String name,
      List<Join> joins,
      @Nullable SourceText where,
      List<Output> columns,
      boolean distinct,
      @Nullable SourceText having) {
    this(name, joins, where, columns, List.of(), distinct, having);
  }

  public Step(
      @JsonProperty("name") String name,
      @JsonProperty("joins") List<Join> joins,
      @JsonProperty("where") @Nullable SourceText where,
      @JsonProperty("columns") List<Output> columns,
      @JsonProperty("replacements") List<Output> replacements,
      @JsonProperty("distinct") boolean distinct,
      @JsonProperty("having") @Nullable SourceText having) {
    this.name = name;
    this.joins = List.copyOf(joins);
    this.where = where;
    this.columns = List.copyOf(columns);
    this.distinct = distinct;
    this.having = having;
    this.replacements = List.copyOf(replacements);
  }

  /** The outputs that the job names, in {@code columns} or in {@code replace}. */
  public List<Output> listNamedOutputs() {
    return columns.isEmpty() ? replacements : columns;
  }
}
