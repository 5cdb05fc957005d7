package io.tieout.historywriter.table;

import static java.util.Objects.requireNonNull;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Target;
import io.tieout.core.job.Target.MetadataColumn;
import io.tieout.core.job.Target.Writer;
import io.tieout.core.load.Md5;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The metadata columns and generated key that a load's table has besides the source's columns. */
public final class TargetLayout {
  public final SourceText table;
  public final Writer writer;
  public final Target.@Nullable GeneratedKey generatedKey;
  final Map<MetadataColumn, String> metadataNames = new EnumMap<>(MetadataColumn.class);

  private TargetLayout(
      SourceText table,
      Writer writer,
      Target.@Nullable GeneratedKey generatedKey,
      List<Target.ColumnName> namings) {
    this.table = table;
    this.writer = writer;
    this.generatedKey = generatedKey;
    for (MetadataColumn column : MetadataColumn.values()) {
      if (writer == Writer.SCD2
          ? column != MetadataColumn.CHANGE_TIME
          : writer == Writer.INSERT && column.supportsAllWriters()) {
        metadataNames.put(column, column.getDefaultName());
      }
    }
    namings.forEach(naming -> metadataNames.put(naming.column, naming.name.text));
  }

  public static TargetLayout of(Target target) {
    return new TargetLayout(target.table, target.writer, target.generatedKey, target.columnNames);
  }

  /** Returns this layout with the validity columns of a dbt snapshot. */
  TargetLayout withDbtNames() {
    TargetLayout layout = new TargetLayout(table, writer, generatedKey, List.of());
    layout.metadataNames.putAll(metadataNames);
    layout.metadataNames.put(MetadataColumn.VALID_FROM, DbtColumns.VALID_FROM);
    layout.metadataNames.put(MetadataColumn.VALID_TO, DbtColumns.VALID_TO);
    return layout;
  }

  static Optional<TargetLayout> ofHistory(Target target) {
    return Optional.ofNullable(target.historyTable)
        .map(table -> new TargetLayout(table, Writer.INSERT, null, List.of()));
  }

  /** {@code reason} completes "Cannot load `table`: ". */
  public UserErrorException buildError(String reason) {
    return table.toError("Cannot load `" + table + "`: " + reason);
  }

  public boolean hasOnlySourceColumns() {
    return metadataNames.isEmpty() && generatedKey == null;
  }

  /** Returns the required type of a metadata column, under its configured name. */
  Column declareColumn(MetadataColumn column) {
    String name = requireNonNull(metadataNames.get(column));
    switch (column) {
      case VERSION_ID:
        return AuxiliaryDdl.declareBigint(name);
      case KEY_HASH:
      case ROW_HASH:
        return Column.ofDeclared(name, LogicalType.TEXT, Md5.LENGTH);
      case IS_CURRENT:
        return Column.ofDeclared(name, LogicalType.BOOLEAN, 0);
      case CHANGE_TYPE:
        return Column.ofDeclared(name, LogicalType.TEXT, 1);
      default:
        return Column.ofDeclared(name, LogicalType.INSTANT, 0);
    }
  }
}
