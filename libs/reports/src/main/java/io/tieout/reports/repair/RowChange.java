package io.tieout.reports.repair;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import java.util.List;

/** One row of the target before and after the script, in output form and by the paired columns. */
final class RowChange {
  /** Empty for an insert. */
  final List<String> before;
  /** Empty for a delete. */
  final List<String> after;

  RowChange(List<String> before, List<String> after) {
    this.before = before;
    this.after = after;
  }

  boolean isInsert() {
    return before.isEmpty();
  }

  boolean isDelete() {
    return after.isEmpty();
  }

  /** An insert or a delete affects every column. */
  boolean affects(RepairColumn column) {
    return isInsert() || isDelete() || column.differs(before, after);
  }

  RowChange reverse() {
    return new RowChange(after, before);
  }

  void writeTo(ByteSink sink) {
    sink.putStrings(before).putStrings(after);
  }

  static RowChange readFrom(ByteSource source) {
    return new RowChange(source.getStrings(), source.getStrings());
  }
}
