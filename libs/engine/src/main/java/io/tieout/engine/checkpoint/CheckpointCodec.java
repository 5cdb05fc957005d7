package io.tieout.engine.checkpoint;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import io.tieout.core.bytes.FieldMapping;
import io.tieout.core.error.InternalErrorException;
import java.io.IOException;

/** Encodes a checkpoint's value as CBOR. A run without checkpoints never loads this class. */
final class CheckpointCodec {
  private static final ObjectMapper CBOR = FieldMapping.createMapper(CBORMapper.builder());

  private CheckpointCodec() {}

  static byte[] encode(Object value) {
    try {
      return CBOR.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new InternalErrorException(
          "Internal error: cannot encode a checkpoint: " + e.getMessage());
    }
  }

  static <T> T decode(byte[] bytes, Class<T> type) {
    try {
      return CBOR.readValue(bytes, type);
    } catch (IOException e) {
      // The parser's message can quote row values.
      throw new InternalErrorException(
          String.format(
              "Cannot decode the checkpoint of a %s (%s).",
              type.getSimpleName(), e.getClass().getSimpleName()));
    }
  }
}
