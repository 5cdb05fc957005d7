package io.tieout.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BucketIndexTest {
  private static final int RECORD_COUNT = 100_000;
  private static final int BUCKET_COUNT = 1 << 16;

  @Test
  void findsExactlyTheRecordsOfTheBucketsAcrossChunks() {
    long[] buckets = {0, 255, 256, 32_768, BUCKET_COUNT - 1};
    List<String> expected = new ArrayList<>();
    List<String> found = new ArrayList<>();
    Random random = new Random(1);
    try (BucketIndex index = new BucketIndex()) {
      long address = 1L << 33;
      for (int record = 0; record < RECORD_COUNT; record++) {
        int byteCount = 1 + random.nextInt(300);
        index.addRecord(address, byteCount, record % BUCKET_COUNT);
        if (Arrays.binarySearch(buckets, record % BUCKET_COUNT) >= 0) {
          expected.add(address + "+" + byteCount);
        }
        address += byteCount + random.nextInt(3);
      }
      index.finishBuild();

      index.findRecords(buckets, (start, byteCount) -> found.add(start + "+" + byteCount));
    }

    assertThat(found).hasSize(9).isEqualTo(expected);
  }
}
