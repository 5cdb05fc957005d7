package io.tieout.protocol;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The destination of a message. */
public final class Address {
  /** The delivery mode. */
  public enum Kind {
    /** A queue that the extractors of one connection share: one of them gets each task. */
    CONNECTION,
    /** The same for the history-writers of one connection. */
    WRITER,
    /** One running service. */
    INSTANCE,
    /** Every running coordinator. */
    COORDINATORS,
    /** Every running extractor, comparator and history-writer. */
    WORKERS
  }

  public static final Address COORDINATORS = new Address(Kind.COORDINATORS, "");
  public static final Address WORKERS = new Address(Kind.WORKERS, "");

  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

  public final Kind kind;
  public final String name;

  private Address(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  /** Connection names ignore case and punctuation, as they must in an environment variable. */
  public static Address ofConnection(String name) {
    return new Address(
        Kind.CONNECTION, PUNCTUATION.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("_"));
  }

  public static Address ofWriter(String connection) {
    return new Address(Kind.WRITER, ofConnection(connection).name);
  }

  public static Address ofInstance(String id) {
    return new Address(Kind.INSTANCE, id);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Address
        && kind == ((Address) other).kind
        && name.equals(((Address) other).name);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, name);
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + (name.isEmpty() ? "" : " " + name);
  }
}
