package io.tieout.connectors.file;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The records of a whole text file. */
final class TextRecordReader implements RecordReader {
  private final TextInput text;
  private final RecordReader records;

  TextRecordReader(DataFile file, TextInput text, TextFormat format) throws IOException {
    this.text = text;
    RecordReader tokenizer = new CsvTokenizer(file, text.open(), format, text.startOffset, 1);
    this.records = format.framed ? new FramedListReader(tokenizer) : tokenizer;
  }

  @Override
  public @Nullable RecordBuffer next() throws IOException {
    try {
      return records.next();
    } catch (CharacterCodingException e) {
      throw text.createEncodingError();
    }
  }

  @Override
  public boolean isTerminated() {
    return records.isTerminated();
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
