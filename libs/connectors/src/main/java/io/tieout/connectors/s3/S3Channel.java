package io.tieout.connectors.s3;

import io.tieout.connectors.file.DataFile;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** Reads an object in ranges, which grow while the reads are sequential. */
final class S3Channel implements SeekableByteChannel {
  private static final int MIN_BLOCK_BYTES = 128 << 10;
  private static final int MAX_BLOCK_BYTES = 8 << 20;

  /** A range of an object. */
  static final class Block {
    final DataFile file;
    final long offset;
    final byte[] bytes;

    Block(DataFile file, long offset, byte[] bytes) {
      this.file = file;
      this.offset = offset;
      this.bytes = bytes;
    }

    long getEnd() {
      return offset + bytes.length;
    }
  }

  private final S3Store store;
  private final DataFile file;
  private Block block;
  private long position;
  private boolean isOpen = true;

  S3Channel(S3Store store, DataFile file) {
    this.store = store;
    this.file = file;
    Block head = store.lastHead.get();
    this.block = head != null && head.file.equals(file) ? head : new Block(file, 0, new byte[0]);
  }

  @Override
  public int read(ByteBuffer target) {
    if (position >= file.size) {
      return -1;
    }
    if (position < block.offset || position >= block.getEnd()) {
      int preferred =
          Math.max(target.remaining(), position == block.getEnd() ? 2 * block.bytes.length : 0);
      int length =
          (int)
              Math.min(
                  file.size - position,
                  Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, preferred)));
      block = new Block(file, position, store.readRange(file, position, length));
      if (position == 0) {
        store.lastHead.set(block);
      }
    }
    int count = (int) Math.min(target.remaining(), block.getEnd() - position);
    target.put(block.bytes, (int) (position - block.offset), count);
    position += count;
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long newPosition) {
    position = newPosition;
    return this;
  }

  @Override
  public long size() {
    return file.size;
  }

  @Override
  public int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return isOpen;
  }

  @Override
  public void close() {
    isOpen = false;
  }
}
