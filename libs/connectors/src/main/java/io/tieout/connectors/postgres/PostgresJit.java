package io.tieout.connectors.postgres;

import java.util.Map;

/**
 * Enables JIT compilation where it is safe. On arm64, LLVM can allocate a compiled expression's
 * sections too far apart for its relocations. The backend then crashes, which restarts the server.
 */
final class PostgresJit {
  /** The first minor release of each major version with the fix. Version 18 always has it. */
  private static final Map<Integer, Integer> FIRST_FIXED_MINOR_VERSIONS =
      Map.of(13, 17, 14, 14, 15, 9, 16, 5, 17, 1);

  private static final int FIRST_FIXED_MAJOR_VERSION = 18;

  private PostgresJit() {}

  /**
   * Restores the server's setting for one transaction, without inlining, which would double the
   * compilation time and not speed up the hashes. What is compiled is also optimized: a slice can
   * cost less than the default threshold for that, and then runs slower.
   */
  static String buildEnableSql(int majorVersion, int minorVersion) {
    boolean isFixed =
        majorVersion >= FIRST_FIXED_MAJOR_VERSION
            || minorVersion
                >= FIRST_FIXED_MINOR_VERSIONS.getOrDefault(majorVersion, Integer.MAX_VALUE);
    return "set local jit to default; set local jit_inline_above_cost = -1;"
        + " select set_config('jit_optimize_above_cost', '0', true) where current_setting('jit_optimize_above_cost') <> '-1';"
        + (isFixed
            ? ""
            : " select set_config('jit', 'off', true) where version() ~* 'aarch64|arm64';");
  }
}
