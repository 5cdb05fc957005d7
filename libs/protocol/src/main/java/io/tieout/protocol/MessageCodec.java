package io.tieout.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import io.tieout.core.bytes.FieldMapping;
import io.tieout.core.error.InternalErrorException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.stream.Stream;

/** A message on the wire: one byte for the format's version, then its fields as CBOR. */
public final class MessageCodec {
  /** Part of each queue's name, so that releases with different formats share no queue. */
  public static final byte VERSION = 2;

  private static final ObjectMapper CBOR = FieldMapping.createMapper(CBORMapper.builder());

  private static final Map<Class<?>, String> TYPE_NAMES =
      Stream.of(Message.class.getAnnotation(JsonSubTypes.class).value())
          .collect(toMap(JsonSubTypes.Type::value, JsonSubTypes.Type::name));

  private MessageCodec() {}

  /** The name of the message's type on the wire and in metrics. */
  public static String getTypeName(Message message) {
    return requireNonNull(TYPE_NAMES.get(message.getClass()));
  }

  public static byte[] encode(Message message) {
    try {
      byte[] fields = CBOR.writeValueAsBytes(message);
      return ByteBuffer.allocate(1 + fields.length).put(VERSION).put(fields).array();
    } catch (IOException e) {
      throw new InternalErrorException(
          String.format(
              "Internal error: cannot encode a %s message: %s",
              getTypeName(message), e.getMessage()));
    }
  }

  public static boolean hasCurrentVersion(byte[] bytes) {
    return bytes.length > 0 && bytes[0] == VERSION;
  }

  public static Message decode(byte[] bytes) {
    if (!hasCurrentVersion(bytes)) {
      throw new InternalErrorException(
          "Unsupported message format version, expected "
              + VERSION
              + ". Run the same release of every service.");
    }
    try {
      return CBOR.readValue(bytes, 1, bytes.length - 1, Message.class);
    } catch (IOException e) {
      // The parser's message can quote row values.
      throw new InternalErrorException(
          "Cannot decode a message (" + e.getClass().getSimpleName() + ").");
    }
  }
}
