package io.tieout.integration.command;

import static io.tieout.integration.command.SuiteFixture.createDatabase;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuiteScriptTest {
  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void ordersStatementsByForeignKeys(String engine, @TempDir Path directory) throws IOException {
    SuiteFixture shop =
        new SuiteFixture(directory, createDatabase("postgresql"), createDatabase(engine));
    shop.executeOnBothSides(
        "create table m_customer (id int primary key)",
        "create table z_orders (id int primary key, customer_id int, foreign key (customer_id) references m_customer (id))",
        "create table a_item (id int primary key, order_id int, foreign key (order_id) references z_orders (id) on delete cascade)",
        "create table tag (id int primary key, name varchar(9) unique)");
    shop.source.execute(
        "insert into m_customer values (3)",
        "insert into z_orders values (1, 3), (3, 3)",
        "insert into a_item values (3, 3)",
        "insert into tag values (2, 'new')");
    shop.target.execute(
        "insert into m_customer values (1), (2)",
        "insert into z_orders values (1, 1), (2, 2)",
        "insert into a_item values (2, 2)",
        "insert into tag values (1, 'new')");

    assertThat(
            RepairScripts.applyScript(
                shop.target, shop.runSuite("", "sql").assertExitStatus(1).out))
        .isEmpty();
    shop.runSuite("", "table").assertExitStatus(0);
  }
}
