package io.tieout.connectors.file;

import java.io.IOException;
import java.util.List;

/** One sheet of an Excel workbook. */
final class XlsxFormat implements FileFormat {
  @Override
  public List<String> getExtensions() {
    return List.of(".xlsx");
  }

  @Override
  public FileContent open(DataFile file, ReadOptions options) throws IOException {
    FileLayout layout =
        new FileLayout(
            () -> new SheetRecordReader(file, options.stated.sheet), null, options.stated);
    return new RecordTable(file, layout, options);
  }
}
