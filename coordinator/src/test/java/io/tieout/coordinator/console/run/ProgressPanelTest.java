package io.tieout.coordinator.console.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.coordinator.persistence.RunStatus;
import io.tieout.core.result.Progress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgressPanelTest {
  @ParameterizedTest
  @CsvSource({
    "2, 5, 2, 5",
    "25000, 100000, 50, 200",
    "99999, 100000, 199, 200",
    "20000000, 40000000, 100, 200"
  })
  void scalesPartitionsToCellsRoundingDown(int done, int partitions, int doneCells, int cells) {
    ProgressPanel panel =
        new ProgressPanel(RunStatus.RUNNING, new Progress(1000, 9000, done, partitions));

    assertThat(panel.cells).hasSize(cells).filteredOn(cell -> cell).hasSize(doneCells);
    assertThat(panel.text).endsWith("partitions done, 1,000 rows read of about 9,000.");
  }
}
