package io.tieout.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.result.RunSummary;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

public interface Report extends DifferenceSink, AutoCloseable {
  /** Never called for a run that fails, except for a suite in which only some tables failed. */
  void finish(RunSummary summary);

  /** Deletes any temporary files. The output stream stays open. */
  @Override
  default void close() {}

  static void write(OutputStream out, String text) {
    write(out, text.getBytes(UTF_8));
  }

  static void write(OutputStream out, byte[] bytes) {
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
