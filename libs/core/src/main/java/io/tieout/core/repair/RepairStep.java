package io.tieout.core.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import java.util.ArrayList;
import java.util.List;

/** Consecutive statements of a repair on one table. */
public final class RepairStep {
  public enum Kind {
    INSERT,
    /** Updates and deletes, which a foreign key can cascade. */
    MODIFY,
    /** Settings and assertions, which raise their own errors and have no row count. */
    CHECK
  }

  public final Kind kind;

  /** The quoted name of the table, for error messages. */
  public final String table;

  public final List<String> statements;

  /** The number of rows that each statement must match, unless the kind is {@code CHECK}. */
  public final long rowCount;

  public RepairStep(Kind kind, String table, List<String> statements, long rowCount) {
    this.kind = kind;
    this.table = table;
    this.statements = statements;
    this.rowCount = rowCount;
  }

  public static RepairStep ofChecks(String table, List<String> statements) {
    return new RepairStep(Kind.CHECK, table, statements, 0);
  }

  public void writeTo(ByteSink sink) {
    sink.putByte(kind.ordinal())
        .putSized(table.getBytes(UTF_8))
        .putStrings(statements)
        .putVarint(rowCount);
  }

  /** Decodes a {@code chunk} that {@link #writeTo} filled. */
  public static List<RepairStep> readAll(byte[] chunk) {
    List<RepairStep> steps = new ArrayList<>();
    for (ByteSource source = new ByteSource(chunk); source.hasMore(); ) {
      steps.add(
          new RepairStep(
              Kind.values()[source.getByte()],
              new String(source.getSized(), UTF_8),
              source.getStrings(),
              source.getVarint()));
    }
    return steps;
  }
}
