package io.tieout.engine;

import io.tieout.engine.dispatch.Timeouts;
import io.tieout.engine.plan.PartitionSizeConfig;

/** A coordinator's partition sizes and timeouts. None of them changes a result. */
public final class EngineConfig {
  public final PartitionSizeConfig sizes;
  public final Timeouts timeouts;

  /** Whether the engine belongs to {@code tieout serve}, whose jobs cannot define connections. */
  public final boolean isLocalServer;

  public EngineConfig(PartitionSizeConfig sizes, Timeouts timeouts) {
    this(sizes, timeouts, false);
  }

  private EngineConfig(PartitionSizeConfig sizes, Timeouts timeouts, boolean isLocalServer) {
    this.isLocalServer = isLocalServer;
    this.sizes = sizes;
    this.timeouts = timeouts;
  }

  public static EngineConfig forBroker() {
    return new EngineConfig(PartitionSizeConfig.DEFAULT, Timeouts.BROKER);
  }

  public static EngineConfig forSingleProcess() {
    return new EngineConfig(PartitionSizeConfig.DEFAULT, Timeouts.IN_PROCESS);
  }

  public static EngineConfig forLocalServer() {
    return new EngineConfig(PartitionSizeConfig.DEFAULT, Timeouts.IN_PROCESS, true);
  }
}
