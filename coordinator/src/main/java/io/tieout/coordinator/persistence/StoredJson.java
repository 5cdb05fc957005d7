package io.tieout.coordinator.persistence;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.module.paramnames.ParameterNamesModule;
import io.tieout.core.bytes.FieldMapping;
import java.io.UncheckedIOException;

/** The JSON that a run's columns hold. */
public final class StoredJson {
  private static final ObjectMapper JSON =
      new ObjectMapper().registerModule(new ParameterNamesModule());

  /** For classes that have getters besides their fields. */
  private static final ObjectMapper FIELD_JSON = FieldMapping.createMapper(JsonMapper.builder());

  private StoredJson() {}

  public static String write(Object value) {
    return write(JSON, value);
  }

  static String writeFields(Object value) {
    return write(FIELD_JSON, value);
  }

  static <T> T read(String text, Class<T> type) {
    return read(JSON, text, type);
  }

  static <T> T readFields(String text, Class<T> type) {
    return read(FIELD_JSON, text, type);
  }

  private static String write(ObjectMapper mapper, Object value) {
    try {
      return mapper.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T read(ObjectMapper mapper, String text, Class<T> type) {
    try {
      return mapper.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
