package io.tieout.historywriter.stage;

import static java.util.stream.Collectors.toList;

import io.tieout.core.equality.ContentHash;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.load.Md5;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.Side;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Computes the cells that only a change log's staged rows have. Not thread-safe. */
final class LogCells {
  private static final String CHANGE_TYPES = "IBUDARTX";

  private final LoadSpec spec;
  private final StagedValueConverter[] converters;
  private final int comparedCellCount;
  /** The indexes of {@link StagingSpec#previousLogColumns}; empty unless the log has them all. */
  private final int[] previousCellIndexes;

  private final Row previousCells = new Row();
  private final Md5 md5 = new Md5();

  LogCells(LoadSpec spec, StagingSpec staging, StagedValueConverter[] converters) {
    this.spec = spec;
    this.converters = converters;
    this.comparedCellCount = spec.getComparedNames().size();
    List<String> names =
        spec.columns.stream().map(loadColumn -> loadColumn.column.name).collect(toList());
    int[] indexes =
        staging.previousLogColumns.stream()
            .skip(1)
            .mapToInt(name -> IdentifierMatcher.indexOf(name, names))
            .toArray();
    this.previousCellIndexes =
        Arrays.stream(indexes).allMatch(index -> index >= 0) ? indexes : new int[0];
  }

  /** Returns the change type of a source row. Refuses an invalid type or order. */
  String parseChangeType(Row row) {
    Column order = spec.columns.get(0).column;
    String orderText = row.render(0, order.kind);
    String type = row.get(1).render(LogicalType.TEXT);
    if (!row.isTimestamp(0) && row.get(0).toDecimal() == null) {
      throw new UserErrorException(
          String.format(
              "Cannot apply the change log: its order `%s` is %s in a row.",
              order.name, Objects.toString(orderText, "NULL")));
    }
    String changeType = String.valueOf(type).strip().toUpperCase(Locale.ROOT);
    if (changeType.length() != 1 || !CHANGE_TYPES.contains(changeType)) {
      throw new UserErrorException(
          String.format(
              "Cannot apply the change log: where `%s` is %s, `%s` is %s, which is none of %s.",
              order.name,
              orderText,
              spec.columns.get(1).column.name,
              type == null ? "NULL" : "`" + type + "`",
              String.join(", ", CHANGE_TYPES.split("", CHANGE_TYPES.length()))));
    }
    return changeType;
  }

  /** Appends the cells from {@link StagingTable#KEY_ID} on to {@code metadataCells}. */
  void addCells(Row row, String changeType, String keyHash, Row metadataCells) {
    String pattern = changeType.equals("T") ? buildPattern(row).toText() : null;
    metadataCells.addInteger(
        KeyHasher.toKeyId(pattern == null ? keyHash : md5.hashValues(List.of(pattern))));
    int hashedEnd = ContentHash.findHashedEnd(row, comparedCellCount, converters.length);
    metadataCells.addInteger(ContentHash.hashCells(row, 1, hashedEnd));
    if (previousCellIndexes.length == 0 || hashedEnd > comparedCellCount) {
      metadataCells.addNull();
    } else {
      previousCells.clear();
      for (int index : previousCellIndexes) {
        previousCells.addCell(row, index);
      }
      metadataCells.addInteger(ContentHash.hashCells(previousCells, 0, previousCellIndexes.length));
    }
    (pattern == null ? Value.NULL : new Value.TextValue(pattern)).addTo(metadataCells);
  }

  private DeletePattern buildPattern(Row row) {
    List<String> names = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    for (int cell = 0; cell < converters.length; cell++) {
      Value normal = converters[cell].normalize(row.get(cell), Side.SOURCE);
      boolean isEventTime = converters[cell].column.pair.source.name.equals(spec.eventTime);
      if (converters[cell].column.role.isStored() && !normal.isNull() && !isEventTime) {
        names.add(converters[cell].column.pair.source.name);
        values.add(normal);
      }
    }
    return new DeletePattern(DeletePattern.hashValues(values, md5), names);
  }
}
