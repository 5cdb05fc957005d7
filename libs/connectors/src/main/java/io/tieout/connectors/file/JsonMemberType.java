package io.tieout.connectors.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.io.IOException;
import java.util.Locale;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The column type that holds every value of one member of a file's objects. */
final class JsonMemberType {
  /** Null while every value has been null. */
  private @Nullable LogicalType kind;

  /** {@code json} is at the first token of a value. */
  void observe(JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    LogicalType observed;
    if (token == JsonToken.VALUE_NULL) {
      return;
    } else if (token.isStructStart() || kind == LogicalType.JSON) {
      kind = LogicalType.JSON;
      return;
    } else if (token.isNumeric()) {
      boolean isLong =
          token == JsonToken.VALUE_NUMBER_INT
              && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
      observed = isLong ? LogicalType.INTEGER : LogicalType.DECIMAL;
    } else {
      observed = token.isBoolean() ? LogicalType.BOOLEAN : LogicalType.TEXT;
    }
    // A column of several scalar types is text, which holds each of their values.
    kind =
        kind == null || kind == observed
            ? observed
            : kind.isNumber() && observed.isNumber() ? LogicalType.DECIMAL : LogicalType.TEXT;
  }

  Column toColumn(String name) {
    LogicalType type = kind == null ? LogicalType.TEXT : kind;
    Column column =
        Column.ofDeclared(name, type, 0)
            .withTypeName(
                kind == null ? ColumnUnion.NULL_TYPE : type.name().toLowerCase(Locale.ROOT));
    return type == LogicalType.INTEGER ? column.withType(type, Column.BIGINT_DIGITS, 0) : column;
  }
}
