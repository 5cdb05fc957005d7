package io.tieout.connectors.s3;

import io.tieout.connectors.file.FileEngine;
import io.tieout.connectors.file.FileStore;
import io.tieout.core.error.UserErrorException;
import java.util.Properties;

/** The objects below a prefix of an S3-compatible bucket, as files. */
public final class S3Engine extends FileEngine {
  private static final int HTTPS_PORT = 443;

  public S3Engine() {
    super("s3", HTTPS_PORT);
  }

  @Override
  public String buildJdbcUrl(String hostAndPort, String prefix) {
    if (!hostAndPort.endsWith(":" + HTTPS_PORT)) {
      throw new UserErrorException(
          "An S3 URL starts with its bucket. Give a server as in s3://KEY:SECRET@bucket/prefix?endpoint=http://host:9000.");
    }
    return hostAndPort.substring(0, hostAndPort.lastIndexOf(':')) + "/" + prefix;
  }

  @Override
  public FileStore openStore(String location, Properties options) {
    int slash = location.indexOf('/');
    return new S3Store(
        new S3Settings(options), location.substring(0, slash), location.substring(slash + 1));
  }
}
