package io.tieout.reports.repair;

import java.util.List;

/** One statement's effect: it takes the row of a {@link RowChange} from one state to the next. */
final class RowWrite {
  final RowChange change;

  /** Empty for an insert. */
  final List<String> from;

  /** Empty for a delete. */
  final List<String> to;

  RowWrite(RowChange change, List<String> from, List<String> to) {
    this.change = change;
    this.from = from;
    this.to = to;
  }

  boolean isInsert() {
    return from.isEmpty();
  }

  boolean isDelete() {
    return to.isEmpty();
  }
}
