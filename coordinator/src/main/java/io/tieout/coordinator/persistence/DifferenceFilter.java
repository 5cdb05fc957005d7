package io.tieout.coordinator.persistence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.Suggestion;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Selects a run's differences. An unknown column, key or flag is a user error. */
public final class DifferenceFilter {
  public static final DifferenceFilter ALL =
      new DifferenceFilter(ResultHeader.NONE, "", "", "", false);

  private final ResultHeader header;

  /** A difference must contain one {@link DifferenceIndexEncoder} term of each list. */
  final List<List<byte[]>> conditions = new ArrayList<>();

  public final boolean onlyNew;

  /**
   * An empty string matches everything. {@code key} matches any key column, as {@link KeySearch}
   * describes.
   */
  public DifferenceFilter(
      ResultHeader header, String flag, String column, String key, boolean onlyNew) {
    this.header = header;
    this.onlyNew = onlyNew;
    // The database evaluates the terms in this order, and a key is the most selective.
    if (!key.isEmpty()) {
      conditions.add(KeySearch.encodeAlternatives(header, key));
    }
    if (!column.isEmpty()) {
      conditions.add(
          List.of(
              DifferenceIndexEncoder.encodeChanged(
                  requireIndex(header.columns, column, "column"))));
    }
    if (!flag.isEmpty()) {
      Difference.Op[] ops = Difference.Op.values();
      conditions.add(
          List.of(
              DifferenceIndexEncoder.encodeFlag(
                  ops[
                      requireIndex(
                          Stream.of(ops).map(Enum::name).collect(toList()), flag, "flag")])));
    }
  }

  /** Returns a copy that also requires the column {@code key} to equal {@code value}. */
  public DifferenceFilter withKey(String key, @Nullable String value) {
    DifferenceFilter narrower = new DifferenceFilter(header, "", "", "", onlyNew);
    narrower.conditions.addAll(conditions);
    narrower.conditions.add(
        List.of(DifferenceIndexEncoder.encodeKey(requireIndex(header.keys, key, "key"), value)));
    return narrower;
  }

  public boolean isAll() {
    return conditions.isEmpty() && !onlyNew;
  }

  /** Returns the indexes of the matching differences in a batch. */
  BitSet findMatches(byte[] batchTerms, int count, BitSet newIndexes) {
    BitSet matches = new BitSet();
    matches.set(0, count);
    if (onlyNew) {
      matches.and(newIndexes);
    }
    // Java has no indexOf for byte arrays, and ISO 8859-1 maps each byte to one character.
    String haystack = new String(batchTerms, ISO_8859_1);
    for (List<byte[]> alternatives : conditions) {
      BitSet conditionMatches = new BitSet();
      alternatives.forEach(term -> markMatches(batchTerms, haystack, term, conditionMatches));
      matches.and(conditionMatches);
    }
    return matches;
  }

  private static void markMatches(byte[] batchTerms, String haystack, byte[] term, BitSet matches) {
    String needle = new String(term, ISO_8859_1);
    int index = -1;
    int scanned = 0;
    for (int offset = haystack.indexOf(needle);
        offset >= 0;
        offset = haystack.indexOf(needle, offset + 1)) {
      while (scanned <= offset) {
        index += batchTerms[scanned++] == DifferenceIndexEncoder.START ? 1 : 0;
      }
      matches.set(index);
    }
  }

  private static int requireIndex(List<String> names, String name, String kind) {
    if (!names.contains(name)) {
      throw new UserErrorException(
          "This run has no " + kind + " `" + name + "`." + Suggestion.suggestName(name, names));
    }
    return names.indexOf(name);
  }
}
