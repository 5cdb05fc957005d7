package io.tieout.core.cell;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.error.UserErrorException;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A column's number or date syntax, or the error to report if it has none. */
public final class InferredFormat {
  public static final InferredFormat STANDARD = new InferredFormat(CellSyntax.STANDARD, null);

  /** For a column that was not scanned, because the job compares it as text. */
  public static final InferredFormat UNKNOWN =
      ofError("Internal error: the format of a file's column was not inferred.");

  private final CellSyntax syntax;

  /** The error message, if two formats match every cell but give different values. */
  private final @Nullable String ambiguityMessage;

  public InferredFormat(
      @JsonProperty("syntax") CellSyntax syntax,
      @JsonProperty("doubt") @Nullable String ambiguityMessage) {
    this.syntax = syntax;
    this.ambiguityMessage = ambiguityMessage;
  }

  public static InferredFormat ofError(String message) {
    return new InferredFormat(CellSyntax.STANDARD, message);
  }

  /** Throws if the format is ambiguous. */
  public CellSyntax requireSyntax() {
    if (ambiguityMessage != null) {
      throw new UserErrorException(ambiguityMessage);
    }
    return syntax;
  }

  boolean isUnknown() {
    return Objects.equals(ambiguityMessage, UNKNOWN.ambiguityMessage);
  }

  public boolean isAmbiguous() {
    return ambiguityMessage != null;
  }
}
