package io.tieout.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.ConnectionFactory;
import io.tieout.core.error.UserErrorException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerUrlTest {
  @Test
  void readsEveryPart() {
    assertThat(BrokerUrl.parse("amqps://ann:p%40ss@broker.invalid:5999/erp"))
        .returns("ann", ConnectionFactory::getUsername)
        .returns("p@ss", ConnectionFactory::getPassword)
        .returns("broker.invalid", ConnectionFactory::getHost)
        .returns(5999, ConnectionFactory::getPort)
        .returns("erp", ConnectionFactory::getVirtualHost)
        .returns(true, ConnectionFactory::isSSL);
  }

  @Test
  void parsesEachNodeOfACluster() {
    assertThat(BrokerUrl.parseNodes("amqp://ann:p,w@a.invalid:5001,[::1]:5002,c.invalid/erp,eu"))
        .allMatch(
            node -> node.getPassword().equals("p,w") && node.getVirtualHost().equals("erp,eu"))
        .map(node -> node.getHost() + ":" + node.getPort())
        .containsExactly("a.invalid:5001", "[::1]:5002", "c.invalid:5672");
    assertThat(BrokerUrl.parseNodes("amqp://ann:p,w/x@a.invalid"))
        .map(ConnectionFactory::getPassword)
        .containsExactly("p,w/x");
  }

  @Test
  void parsesTrailingSlashAsDefaultVirtualHost() {
    assertThat(BrokerUrl.parse("amqp://ann:pw@broker.invalid/").getVirtualHost()).isEqualTo("/");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "amqp://ann:hunter2@broker.invalid:port",
        "amqp://ann:hunter2@broker.invalid/erp@prod",
        "amqps://ann:hunter2@broker.invalid?cacertfile=ca@prod",
        "amqp://ann:5672/hunter2@broker.invalid",
        "amqp://ann:hunter2@broker.invalid,",
        "http://ann:hunter2@broker.invalid",
        "hunter2"
      })
  void rejectsMalformedUrlWithoutLoggingIt(String url) {
    assertThatThrownBy(() -> BrokerUrl.parseNodes(url))
        .isInstanceOf(UserErrorException.class)
        .hasMessageContaining("TIEOUT_BROKER_URL")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(strings = {"p@ss", "p/w", "p:w x", "p#w", "p@ss/w"})
  void parsesUnescapedPassword(String password) {
    assertThat(BrokerUrl.parse("amqp://ann:" + password + "@broker.invalid/%2F"))
        .returns(password, ConnectionFactory::getPassword)
        .returns("broker.invalid", ConnectionFactory::getHost)
        .returns(5672, ConnectionFactory::getPort)
        .returns("/", ConnectionFactory::getVirtualHost);
  }
}
