package io.tieout.connectors.mariadb;

/** An offset in one file of a binary log. */
final class BinlogPosition {
  final String file;
  final long offset;

  /** When the file was created, or 0 if unknown. RESET MASTER reuses the names of files. */
  final long fileTime;

  BinlogPosition(String file, long offset, long fileTime) {
    this.file = file;
    this.offset = offset;
    this.fileTime = fileTime;
  }

  static BinlogPosition parse(String text) {
    String[] parts = text.split(" ", 3);
    return new BinlogPosition(parts[2], Long.parseLong(parts[0]), Long.parseLong(parts[1]));
  }

  @Override
  public String toString() {
    return offset + " " + fileTime + " " + file;
  }
}
