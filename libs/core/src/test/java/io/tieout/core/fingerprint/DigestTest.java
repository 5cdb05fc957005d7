package io.tieout.core.fingerprint;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.bytes.Chunker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DigestTest {
  @Test
  void findsTheBucketsThatDifferInAnyOrderAndThroughManyChunks() {
    List<Long> buckets =
        LongStream.range(-40_000, 40_000).map(n -> n * 1_000_003).boxed().collect(toList());
    Digest source = new Digest();
    buckets.forEach(bucket -> source.add(bucket, 2, bucket));
    Collections.shuffle(buckets, new Random(1));
    Digest target = new Digest();
    buckets.forEach(bucket -> target.add(bucket, 1, 7));
    buckets.forEach(bucket -> target.add(bucket, 1, bucket == 0 ? 0 : bucket - 7));
    target.add(Long.MIN_VALUE, 3, 0);
    source.add(1_000_003, 1, 0);

    DigestMismatch mismatch = roundTrip(source).compareWith(roundTrip(target));

    assertThat(mismatch.buckets).containsExactly(Long.MIN_VALUE, 0, 1_000_003);
    assertThat(mismatch.equalRows).isEqualTo(2 * (80_000 - 2));
    assertThat(mismatch.unpairedRows).isEqualTo(4);
  }

  @Test
  void overflowIsInconclusive() {
    Digest huge = new Digest();
    LongStream.range(0, 600_000).forEach(bucket -> huge.add(bucket, 1, 1));

    assertThat(roundTrip(huge).compareWith(roundTrip(huge)).conclusive).isFalse();
    assertThat(roundTrip(huge).compareWith(new Digest()).conclusive).isFalse();
  }

  private static Digest roundTrip(Digest digest) {
    List<byte[]> chunks = new ArrayList<>();
    Chunker chunker = new Chunker(chunks::add);
    digest.writeTo(chunker);
    chunks.add(chunker.drain());
    Collections.reverse(chunks);
    Digest received = new Digest();
    chunks.forEach(received::addChunk);
    return received;
  }

  @Test
  void mergesOnlyNeighborsWhoseRowsAreEqualTogether() {
    Digest source = new Digest();
    Digest target = new Digest();
    source.add(0, 2, 10 + 20);
    target.add(0, 1, 10);
    source.add(1, 1, 30);
    target.add(1, 1, 30);
    target.add(2, 1, 20);
    source.add(3, 1, 40);
    target.add(3, 1, 41);

    DigestMismatch mismatch = source.compareMergingNeighbors(target);

    assertThat(mismatch.buckets).containsExactly(3);
    assertThat(mismatch.equalRows).isEqualTo(3);
  }
}
