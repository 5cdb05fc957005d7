package io.tieout.connectors.s3;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.file.DataFile;
import io.tieout.connectors.file.FileStore;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The objects below one prefix. The SDK retries a request that fails transiently. */
final class S3Store implements FileStore {
  /** A server or a proxy may resolve such a segment, and so leave the prefix. */
  private static final Pattern ESCAPING_NAME = Pattern.compile("^/|(^|[/\\\\])\\.\\.?([/\\\\]|$)");

  private static final int NOT_FOUND = 404;
  private static final int PRECONDITION_FAILED = 412;
  private static final int FIRST_SERVER_ERROR = 500;

  private final S3Settings settings;
  private final S3Client client;
  private final String bucket;
  private final String prefix;

  /** The start of the last object that was opened, which detecting its layout reads repeatedly. */
  final AtomicReference<S3Channel.Block> lastHead = new AtomicReference<>();

  S3Store(S3Settings settings, String bucket, String prefix) {
    this.settings = settings;
    this.client = settings.createClient();
    this.bucket = bucket;
    this.prefix = prefix.isEmpty() || prefix.endsWith("/") ? prefix : prefix + "/";
  }

  @Override
  public Optional<DataFile> findFile(String name) {
    if (name.isEmpty() || name.endsWith("/") || ESCAPING_NAME.matcher(name).find()) {
      return Optional.empty();
    }
    try {
      HeadObjectResponse head =
          client.headObject(request -> request.bucket(bucket).key(prefix + name));
      return Optional.of(new S3File(this, name, head.contentLength(), String.valueOf(head.eTag())));
    } catch (SdkException e) {
      if (getStatus(e) == NOT_FOUND) {
        return Optional.empty();
      }
      throw translateError(e, name);
    }
  }

  @Override
  public List<String> listNames(String directory, int depth) {
    if (ESCAPING_NAME.matcher(directory).find()) {
      return List.of();
    }
    try {
      return client
          .listObjectsV2Paginator(
              request ->
                  request
                      .bucket(bucket)
                      .prefix(prefix + directory)
                      .delimiter(depth == 1 ? "/" : null))
          .stream()
          .flatMap(page -> requireComplete(page).contents().stream())
          .map(object -> object.key().substring(prefix.length()))
          .filter(name -> !name.isEmpty() && !name.endsWith("/") && !name.endsWith("_$folder$"))
          .filter(name -> name.substring(directory.length()).split("/", -1).length <= depth)
          .collect(toList());
    } catch (SdkException e) {
      throw translateError(e, directory);
    }
  }

  /** The SDK reads an empty body as an empty last page, which would omit part files. */
  private static ListObjectsV2Response requireComplete(ListObjectsV2Response page) {
    if (page.isTruncated() == null
        || (page.isTruncated() && page.nextContinuationToken() == null)) {
      throw RetryableException.create("the server sent an incomplete listing");
    }
    return page;
  }

  /** Returns exactly {@code length} bytes of that version of {@code file}. */
  byte[] readRange(DataFile file, long offset, int length) {
    try {
      // An exception from the transformer makes the SDK retry, so a cut body is fetched again.
      return client.getObject(
          request ->
              request
                  .bucket(bucket)
                  .key(prefix + file.name)
                  .ifMatch(file.version)
                  .range("bytes=" + offset + "-" + (offset + length - 1)),
          (response, body) -> {
            if (!file.version.equals(String.valueOf(response.eTag()))) {
              throw S3Exception.builder().statusCode(PRECONDITION_FAILED).build();
            }
            try {
              byte[] bytes = new byte[length];
              if (response.contentLength() != length
                  || body.readNBytes(bytes, 0, length) < length) {
                throw new IOException("the response does not have the requested range");
              }
              return bytes;
            } catch (IOException e) {
              throw RetryableException.create(String.valueOf(e.getMessage()), e);
            }
          });
    } catch (SdkException e) {
      throw getStatus(e) == PRECONDITION_FAILED || getStatus(e) == NOT_FOUND
          ? file.createChangedError()
          : translateError(e, file.name);
    }
  }

  @Override
  public void close() {
    settings.close();
  }

  /** 0 if there was no response. */
  private static int getStatus(Throwable error) {
    if (error instanceof AwsServiceException) {
      return ((AwsServiceException) error).statusCode();
    }
    return error.getCause() == null ? 0 : getStatus(error.getCause());
  }

  private TieoutException translateError(SdkException error, String name) {
    String action = "Cannot read s3://" + bucket + "/" + prefix + name + ": ";
    int status = getStatus(error);
    if (status == 0 || status >= FIRST_SERVER_ERROR) {
      return new TransientException(action + error.getMessage());
    }
    AwsErrorDetails details =
        error instanceof AwsServiceException
            ? ((AwsServiceException) error).awsErrorDetails()
            : null;
    String code = details == null || details.errorCode() == null ? "" : " " + details.errorCode();
    return new UserErrorException(
        action
            + "the server answered "
            + status
            + code
            + ". Check the bucket, its `region`, the credentials and their permissions.");
  }
}
