package io.tieout.connectors.file;

import io.tieout.core.bytes.ByteSource;
import io.tieout.core.bytes.Chunker;
import io.tieout.core.bytes.Spool;
import java.util.stream.LongStream;

/**
 * The position and the hash bucket of each record in a range of a table, so that the records of a
 * few buckets can be read without the others. It takes about four bytes of disk for each record.
 */
final class BucketIndex implements AutoCloseable {
  /** An entry has the low bits of its bucket, so a lookup also returns some other buckets. */
  private static final int TAG_MASK = 0xffff;

  private static final int CHUNK_BYTES = 64 << 10;

  private final Spool chunks = Spool.createOnDisk();

  /** Each entry is a tag, the gap after the previous record, and the record's size. */
  private final Chunker entries = new Chunker(CHUNK_BYTES, chunks::add);

  private long endAddress;

  /** Receives the position of a record. */
  interface EntryVisitor {
    void visit(long address, int byteCount);
  }

  /** Records must be added in the order of their addresses. */
  void addRecord(long address, int byteCount, int bucket) {
    entries.next().putShort(bucket).putVarint(address - endAddress).putVarint(byteCount);
    endAddress = address + byteCount;
  }

  void finishBuild() {
    chunks.add(entries.drain());
  }

  /** Visits at least the records of {@code buckets}, in the order of their addresses. */
  void findRecords(long[] buckets, EntryVisitor visitor) {
    boolean[] isSelected = new boolean[TAG_MASK + 1];
    LongStream.of(buckets).forEach(bucket -> isSelected[(int) bucket & TAG_MASK] = true);
    long address = 0;
    for (byte[] chunk : chunks) {
      for (ByteSource entry = new ByteSource(chunk); entry.hasMore(); ) {
        int tag = (entry.getByte() << 8 | (entry.getByte() & 0xff)) & TAG_MASK;
        address += entry.getVarint();
        int byteCount = (int) entry.getVarint();
        if (isSelected[tag]) {
          visitor.visit(address, byteCount);
        }
        address += byteCount;
      }
    }
  }

  @Override
  public void close() {
    chunks.close();
  }
}
