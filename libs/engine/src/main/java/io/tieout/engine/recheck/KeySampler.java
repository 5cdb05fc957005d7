package io.tieout.engine.recheck;

import static java.util.stream.Collectors.toList;

import io.tieout.core.equality.KeyEncoder;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.Plan;
import io.tieout.protocol.ChunkReassembler;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads what both sides currently hold under some keys. Not thread-safe. */
final class KeySampler {
  private final WorkerClient client;
  private final Plan plan;
  private final KeyEncoder encoder;
  private final KeySample.Builder builder;

  KeySampler(WorkerClient client, Plan plan) {
    this.client = client;
    this.plan = plan;
    this.encoder = new KeyEncoder(plan.spec.mapping.getKeyPairs());
    this.builder = new KeySample.Builder(plan.spec);
  }

  /** {@code keys} are in their normal form. */
  Result read(List<byte[]> keys) {
    ColumnMapping mapping = plan.spec.mapping;
    KeyFilter filter = new KeyFilter(mapping.getKeyIndexes(), keys);
    // Keys that SQL cannot look up take a full scan, which stays partitioned.
    List<ScanSpec> unfiltered =
        filter.getPushdownColumns(mapping).isEmpty()
            ? plan.getWholeRowScans()
            : plan.sides.createFullScans();
    List<ScanSpec> scans =
        unfiltered.stream()
            .map(scan -> scan.withFilter(scan.filter.withKeys(filter)))
            .collect(toList());
    return new Result(client.compare(plan.spec.withIdenticalRows(), scans, rows -> {}));
  }

  /** The rows of one read. */
  final class Result implements AutoCloseable {
    private final ChunkReassembler<ComparisonResult> response;
    private final Map<ByteBuffer, KeySample> samples = new HashMap<>();

    private Result(ChunkReassembler<ComparisonResult> response) {
      this.response = response;
      forEachRow((key, row) -> builder.add(getSample(key), row));
    }

    KeySample getSample(ByteBuffer key) {
      return samples.computeIfAbsent(key, absent -> new KeySample());
    }

    void forEachDifference(Set<ByteBuffer> keys, Consumer<EncodedDifference> action) {
      if (!keys.isEmpty()) {
        forEachRow(
            (key, row) -> {
              if (row.op != null && keys.contains(key)) {
                action.accept(row);
              }
            });
      }
    }

    @Override
    public void close() {
      response.close();
    }

    private void forEachRow(BiConsumer<ByteBuffer, EncodedDifference> action) {
      for (byte[] chunk : response.getChunks()) {
        for (EncodedDifference row : EncodedDifference.read(chunk)) {
          action.accept(ByteBuffer.wrap(encoder.encodeKey(row.getKeySide(), row.getKeyRow())), row);
        }
      }
    }
  }
}
