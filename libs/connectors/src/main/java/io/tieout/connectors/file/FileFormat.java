package io.tieout.connectors.file;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A format of data files. To add one, implement this and list it in {@link #FORMATS}. */
public interface FileFormat {
  List<FileFormat> FORMATS =
      List.of(new XlsxFormat(), new ParquetFormat(), new JsonLinesFormat(), new DelimitedFormat());

  /** The extensions of its files, in lower case and with their dots. */
  List<String> getExtensions();

  /** Reads as much of {@code file} as it takes to know its columns. */
  FileContent open(DataFile file, ReadOptions options) throws IOException;

  static Optional<FileFormat> findByExtension(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return FORMATS.stream()
        .filter(format -> format.getExtensions().stream().anyMatch(name::endsWith))
        .findFirst();
  }
}
