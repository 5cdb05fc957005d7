package io.tieout.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AddressAlignerTest {
  @Test
  void keepsTheLongestAscendingRunOfLocatedRows() {
    long[] addresses = {10, 900, 20, -1, 30, 30, 5, 40};

    assertThat(AddressAligner.findLongestAscending(addresses)).containsExactly(0, 2, 4, 7);
    assertThat(AddressAligner.findLongestAscending(new long[] {-1, -1})).isEmpty();
  }
}
