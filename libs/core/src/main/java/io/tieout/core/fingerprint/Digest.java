package io.tieout.core.fingerprint;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.bytes.Chunker;
import io.tieout.core.error.InternalErrorException;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The fingerprint of each bucket that has rows: their number, and the sum of their hashes modulo
 * 2^64. A sum ignores order and, unlike XOR, keeps repeated rows from cancelling.
 */
public final class Digest {
  /** Bounds a digest's memory. Adding more buckets marks it as overflowed. */
  private static final int MAX_BUCKETS = 1 << 19;

  /** Each combination that is tested is another 2^-64 chance of hiding a difference. */
  private static final int MAX_MERGED_BUCKETS = 4;

  private long[] buckets = new long[64];
  private long[] counts = new long[64];
  private long[] sums = new long[64];
  /** Open addressing: an entry's position plus one. Built only once buckets come out of order. */
  private int[] index = new int[0];

  private int size;
  private int cursor;
  private boolean overflowed;

  public void add(long bucket, long count, long sum) {
    boolean isAppend = index.length == 0 && (size == 0 || bucket > buckets[size - 1]);
    int entry = isAppend ? -1 : find(bucket);
    if (entry < 0) {
      if (size == MAX_BUCKETS) {
        overflowed = true;
        return;
      }
      if (!isAppend && index.length == 0) {
        reindex();
      }
      entry = append(bucket);
    }
    counts[entry] += count;
    sums[entry] += sum;
  }

  public interface Visitor {
    void visit(long bucket, long count, long sum);
  }

  /** Throws if the digest has overflowed. */
  public void forEach(Visitor visitor) {
    if (overflowed) {
      throw new InternalErrorException(
          "Internal error: a digest exceeds " + MAX_BUCKETS + " buckets.");
    }
    for (int entry = 0; entry < size; entry++) {
      visitor.visit(buckets[entry], counts[entry], sums[entry]);
    }
  }

  /** Adds what {@link #writeTo} wrote into one chunk. */
  public void addChunk(byte[] chunk) {
    long bucket = 0;
    for (ByteSource source = new ByteSource(chunk); source.hasMore(); ) {
      bucket += source.getVarint();
      long count = source.getVarint();
      long sum = source.getLong();
      if (count == 0) {
        overflowed = true;
      } else {
        add(bucket, count, sum);
      }
    }
  }

  /** Delta-encodes the bucket numbers; a row count of 0 marks an overflow. */
  public void writeTo(Chunker chunker) {
    if (overflowed) {
      chunker.next().putVarint(0).putVarint(0).putLong(0);
      return;
    }
    long[] ascending = Arrays.copyOf(buckets, size);
    Arrays.sort(ascending);
    long previous = 0;
    cursor = 0;
    for (long bucket : ascending) {
      int entry = find(bucket);
      if (counts[entry] > 0) {
        ByteSink sink = chunker.next();
        sink.putVarint(sink.size() == 0 ? bucket : bucket - previous)
            .putVarint(counts[entry])
            .putLong(sums[entry]);
        previous = bucket;
      }
    }
  }

  /** Compares this source digest with {@code target}. */
  public DigestMismatch compareWith(Digest target) {
    DigestMismatch.Builder mismatch = new DigestMismatch.Builder();
    BitSet matched = new BitSet(target.size);
    for (int entry = 0; entry < size; entry++) {
      int other = target.find(buckets[entry]);
      if (other < 0) {
        mismatch.add(buckets[entry], counts[entry], 0, false);
      } else {
        matched.set(other);
        mismatch.add(
            buckets[entry], counts[entry], target.counts[other], sums[entry] == target.sums[other]);
      }
    }
    for (int other = matched.nextClearBit(0);
        other < target.size;
        other = matched.nextClearBit(other + 1)) {
      mismatch.add(target.buckets[other], 0, target.counts[other], false);
    }
    return overflowed || target.overflowed ? DigestMismatch.OVERFLOW : mismatch.build();
  }

  /**
   * Like {@link #compareWith}, for buckets that are consecutive ranges of storage. A row that one
   * side stores in a nearby range makes both ranges differ, but not their sum. Such ranges are
   * merged, and so count as equal.
   */
  public DigestMismatch compareMergingNeighbors(Digest target) {
    long[] differing = compareWith(target).buckets;
    int first = 0;
    while (first < differing.length) {
      long[] merged =
          Arrays.copyOfRange(differing, first, first + countCancelling(target, differing, first));
      mergeBuckets(merged);
      target.mergeBuckets(merged);
      first += Math.max(1, merged.length);
    }
    return compareWith(target);
  }

  /** How many of {@code differing}, from {@code first}, are equal when summed; 0 if none are. */
  private int countCancelling(Digest target, long[] differing, int first) {
    long countDelta = 0;
    long sumDelta = 0;
    for (int i = 0; i < Math.min(differing.length - first, MAX_MERGED_BUCKETS); i++) {
      int entry = findOrAppend(differing[first + i]);
      int other = target.findOrAppend(differing[first + i]);
      countDelta += counts[entry] - target.counts[other];
      sumDelta += sums[entry] - target.sums[other];
      if (countDelta == 0 && sumDelta == 0) {
        return i + 1;
      }
    }
    return 0;
  }

  private int findOrAppend(long bucket) {
    add(bucket, 0, 0);
    return find(bucket);
  }

  /** Moves the content of {@code merged} into the first of them. */
  private void mergeBuckets(long[] merged) {
    for (int i = 1; i < merged.length; i++) {
      int entry = find(merged[i]);
      add(merged[0], counts[entry], sums[entry]);
      counts[entry] = 0;
      sums[entry] = 0;
    }
  }

  private int find(long bucket) {
    // Rows mostly come in the order of their buckets, and then no lookup is needed.
    for (int entry = cursor; entry < size && entry <= cursor + 1; entry++) {
      if (buckets[entry] == bucket) {
        cursor = entry;
        return entry;
      }
    }
    int entry =
        index.length == 0
            ? Arrays.binarySearch(buckets, 0, size, bucket)
            : index[findSlot(bucket)] - 1;
    cursor = entry < 0 ? cursor : entry;
    return entry;
  }

  private int append(long bucket) {
    if (size == buckets.length) {
      buckets = Arrays.copyOf(buckets, size * 2);
      counts = Arrays.copyOf(counts, size * 2);
      sums = Arrays.copyOf(sums, size * 2);
      if (index.length > 0) {
        reindex();
      }
    }
    buckets[size] = bucket;
    if (index.length > 0) {
      index[findSlot(bucket)] = size + 1;
    }
    cursor = size;
    return size++;
  }

  private void reindex() {
    index = new int[buckets.length * 2];
    for (int entry = 0; entry < size; entry++) {
      index[findSlot(buckets[entry])] = entry + 1;
    }
  }

  /** The slot that holds the bucket, or the empty one where it belongs. */
  private int findSlot(long bucket) {
    int mask = index.length - 1;
    int slot = (int) ((bucket * 0x9e3779b97f4a7c15L) >>> 40) & mask;
    while (index[slot] != 0 && buckets[index[slot] - 1] != bucket) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
