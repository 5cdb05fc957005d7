package io.tieout.core.incremental;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** Asks for the changes to some tables since a log position. */
public final class ChangeRequest {
  public final ChangeFeed feed;

  /** From an earlier {@link ChangeBatch}; empty if there is none. */
  public final String position;

  /** Whether a feed that cannot continue from {@link #position} may be created again. */
  public final boolean mayRestart;

  public final List<WatchedTable> tables;

  public ChangeRequest(
      @JsonProperty("feed") ChangeFeed feed,
      @JsonProperty("position") String position,
      @JsonProperty("mayRestart") boolean mayRestart,
      @JsonProperty("tables") List<WatchedTable> tables) {
    this.feed = feed;
    this.position = position;
    this.mayRestart = mayRestart;
    this.tables = List.copyOf(tables);
  }
}
