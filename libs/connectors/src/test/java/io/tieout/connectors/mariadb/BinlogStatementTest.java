package io.tieout.connectors.mariadb;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.connectors.dialect.TableName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinlogStatementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "BEGIN|false|false",
        "'# Dummy event replacing event type 160'|false|false",
        "create table other (orders int)|false|false",
        "alter table old_orders add v int|false|false",
        "/* reason */ TRUNCATE `Orders`|false|true",
        "/*!40000 ALTER TABLE orders DISABLE KEYS */|false|true",
        "rename table a to b, shop.orders to a|false|true",
        "create or replace table orders (id int)|false|true",
        "drop database shop|false|true",
        "create table other as select write_orders()|true|false",
        "set statement lock_wait_timeout = 1 for truncate orders|true|false",
        "update other set v = 1|true|false",
        "XA COMMIT X01|true|false",
      })
  void classifiesStatement(String sql, boolean mayWriteAnyTable, boolean mayAlter) {
    BinlogStatement statement = new BinlogStatement("shop", sql);
    assertThat(statement.mayWriteAnyTable()).isEqualTo(mayWriteAnyTable);
    assertThat(statement.mayAlter(new TableName("shop", "orders"))).isEqualTo(mayAlter);
  }
}
