package io.tieout.connectors.s3;

import io.tieout.connectors.file.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.IOFunction;

/** An object, whose version is its entity tag. */
final class S3File extends DataFile {
  private final S3Store store;

  S3File(S3Store store, String name, long size, String entityTag) {
    super(name, size, entityTag);
    this.store = store;
  }

  @Override
  public SeekableByteChannel openChannel() {
    return new S3Channel(store, this);
  }

  @Override
  public <T> T withLocalPath(IOFunction<Path, T> opener) throws IOException {
    Path copy = Files.createTempFile("tieout-", ".object");
    try {
      try (InputStream input = openAt(0);
          OutputStream output = Files.newOutputStream(copy)) {
        input.transferTo(output);
      }
      return opener.apply(copy);
    } finally {
      Files.delete(copy);
    }
  }

  @Override
  public void requireUnchanged() {
    if (store.findFile(name).filter(current -> current.version.equals(version)).isEmpty()) {
      throw createChangedError();
    }
  }
}
