package io.tieout.connectors.file;

import java.io.IOException;
import java.util.List;

/** One JSON object on each line, optionally compressed with gzip. */
final class JsonLinesFormat implements FileFormat {
  @Override
  public List<String> getExtensions() {
    return List.of(".jsonl", ".ndjson", ".json", ".jsonl.gz", ".ndjson.gz", ".json.gz");
  }

  @Override
  public FileContent open(DataFile file, ReadOptions options) throws IOException {

    return new JsonLinesTable(file, new TextInput(file, options.stated.encoding), options);
  }
}
