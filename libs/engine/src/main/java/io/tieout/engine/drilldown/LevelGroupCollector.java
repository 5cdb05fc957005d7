package io.tieout.engine.drilldown;

import static io.tieout.core.result.DrillDownLevel.Group.LARGEST_ERROR_FIRST;
import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.Spool;
import io.tieout.core.equality.ComparedKey;
import io.tieout.core.equality.RowNormalizer;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.result.Counts;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.task.Rollup;
import io.tieout.core.value.Row;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Buffers one level's groups until the rows have been compared. A tolerance or a recheck can clear
 * a mismatched fingerprint or total, so a group differs only if one of its rows does.
 */
final class LevelGroupCollector implements AutoCloseable {
  final Rollup rollup;
  private final ColumnMapping groups;
  private final ComparedKey names;
  private final RowNormalizer sourceKeys;
  private final RowNormalizer targetKeys;
  private final Spool spool = new Spool();
  private final Row row = new Row();
  private final Row key = new Row();

  /** The keys of the groups in which a row differs. */
  private final Set<ByteBuffer> confirmed = new HashSet<>();

  private long confirmedBytes;
  private Counts counts = Counts.NONE;

  LevelGroupCollector(Rollup rollup, ColumnMapping rows) {
    this.rollup = rollup;
    this.groups = rollup.toGroupMapping(rows);
    this.names = new ComparedKey(groups);
    this.sourceKeys = new RowNormalizer(groups.getKeyPairs(), Side.SOURCE);
    this.targetKeys = new RowNormalizer(groups.getKeyPairs(), Side.TARGET);
  }

  void addGroups(byte[] chunk) {
    spool.add(chunk);
  }

  Iterable<byte[]> getGroups() {
    return spool;
  }

  void setCounts(Counts groupCounts) {
    counts = groupCounts;
  }

  /** Marks the group of each of the final {@code differences} as differing. */
  synchronized void confirmGroups(byte[] differences) {
    for (EncodedDifference difference : EncodedDifference.read(differences)) {
      if (hasOverflowed()) {
        return;
      }
      row.load(difference.getKeyRow());
      key.clear();
      rollup.keys.forEach(cell -> key.addCell(row, cell));
      ByteBuffer group = normalizeKey(key, difference.getKeySide());
      confirmedBytes += confirmed.add(group) ? group.remaining() : 0;
    }
  }

  synchronized DrillDownLevel buildLevel() {
    PriorityQueue<DrillDownLevel.Group> listed =
        new PriorityQueue<>(LARGEST_ERROR_FIRST.reversed());
    long differing = 0;
    for (byte[] chunk : spool) {
      for (EncodedDifference difference : EncodedDifference.read(chunk)) {
        boolean differs =
            difference.op != null
                && (hasOverflowed()
                    || confirmed.contains(
                        normalizeKey(row.load(difference.getKeyRow()), difference.getKeySide())));
        differing += differs ? 1 : 0;
        addGroup(difference, differs, listed);
      }
    }
    ResultHeader header = ResultHeader.of(groups, null);
    List<String> totals =
        header.columns.subList(header.columns.size() - rollup.totals.size(), header.columns.size());
    long identical = counts.identical + counts.getDifferences() - differing;
    return new DrillDownLevel(
        header.keys,
        totals,
        identical,
        differing,
        listed.stream().sorted(LARGEST_ERROR_FIRST).collect(toList()));
  }

  @Override
  public void close() {
    spool.close();
  }

  /** Above a filter's size limit, every mismatched group counts as differing. */
  private boolean hasOverflowed() {
    return confirmedBytes > KeyFilter.MAX_BYTES;
  }

  private ByteBuffer normalizeKey(Row keyFirst, Side side) {
    return ByteBuffer.wrap(side.select(sourceKeys, targetKeys).toBytes(keyFirst));
  }

  /** The head of {@code listed} has the smallest error, and is the first to be evicted. */
  private void addGroup(
      EncodedDifference difference, boolean differs, PriorityQueue<DrillDownLevel.Group> listed) {
    int totals = rollup.getFirstTotalIndex();
    DrillDownLevel.Group group =
        new DrillDownLevel.Group(
            names.of(difference.getKeySide(), difference.getKeyRow()),
            differs,
            difference.renderCells(Side.SOURCE, groups, totals),
            difference.renderCells(Side.TARGET, groups, totals));
    if (listed.size() < DrillDownLevel.LISTED_GROUPS) {
      listed.add(group);
    } else if (LARGEST_ERROR_FIRST.compare(group, listed.element()) < 0) {
      listed.remove();
      listed.add(group);
    }
  }
}
