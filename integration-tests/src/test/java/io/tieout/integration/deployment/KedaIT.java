package io.tieout.integration.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatObject;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.RabbitServer;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Sends the request of KEDA 2.7.1's RabbitMQ scaler, built from the manifests, to a real broker.
 */
class KedaIT {
  private final RabbitServer broker = RabbitServer.getShared();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Test
  void countsWaitingAndRunningTasksOfASourceWithAHyphen() throws Exception {
    Manifests manifests =
        new Manifests(
            Map.of(
                "broker-url",
                broker.getUrl(),
                "sales-db/url",
                PostgresServer.getShared().createDatabase().getUrl()),
            "sales-db");
    Deployment extractors = manifests.findByName(Deployment.class, "tieout-extractor-sales-db");
    assertThat(extractors.getSpec().getReplicas()).isNull();
    PackagedService extractor =
        new PackagedService("extractor", manifests.getEnvironment(extractors));
    extractor.start();
    try {
      extractor.awaitReady();
    } finally {
      extractor.process.terminate();
    }
    HttpRequest request = buildScalerRequest(manifests, extractors.getMetadata().getName());
    JsonNode queues = fetchQueues(request);
    assertThat(queues).hasSize(1);
    String queueName = queues.at("/0/name").asText();

    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(broker.getUrl());
    try (Connection connection = factory.newConnection()) {
      Channel channel = connection.createChannel();
      channel.confirmSelect();
      for (int i = 0; i < 3; i++) {
        channel.basicPublish("", queueName, null, new byte[1]);
      }
      channel.waitForConfirmsOrDie();
      assertThat(channel.basicGet(queueName, false)).as("an unacknowledged task").isNotNull();

      PackagedService.createWait()
          .untilAsserted(
              () ->
                  assertThatObject(fetchQueues(request).path(0))
                      .returns(3, queue -> queue.path("messages").asInt())
                      .returns(1, queue -> queue.path("messages_unacknowledged").asInt()));
      channel.queueDelete(queueName);
    }
  }

  /** Follows {@code getQueueInfoViaHTTP}. Only the URL's authority is that of the test's broker. */
  private HttpRequest buildScalerRequest(Manifests manifests, String deploymentName) {
    JsonNode trigger =
        manifests.listSpecs("ScaledObject").stream()
            .filter(spec -> spec.at("/scaleTargetRef/name").asText().equals(deploymentName))
            .findFirst()
            .orElseThrow()
            .at("/triggers/0/metadata");
    assertThat(trigger.path("protocol").asText()).isEqualTo("http");
    assertThat(trigger.path("useRegex").asText()).isEqualTo("true");
    JsonNode secret = manifests.listSpecs("TriggerAuthentication").get(0).at("/secretTargetRef/0");
    String path =
        URI.create(manifests.getSecret(secret.path("name").asText(), secret.path("key").asText()))
            .getPath();
    String virtualHost = Map.of("/", "", "//", "/%2F").getOrDefault(path, path);
    assertThat(virtualHost)
        .as("with no virtual host, other deployments' queues would count")
        .isNotEmpty();
    URI management = URI.create(broker.getManagementUrl());
    String url =
        String.format(
            "http://%s:%d/api/queues%s?page=1&use_regex=true&pagination=false&name=%s&page_size=100",
            management.getHost(),
            management.getPort(),
            virtualHost,
            URLEncoder.encode(trigger.path("queueName").asText(), UTF_8));
    return HttpRequest.newBuilder(URI.create(url))
        .header(
            "Authorization",
            "Basic " + Base64.getEncoder().encodeToString(management.getUserInfo().getBytes(UTF_8)))
        .build();
  }

  private JsonNode fetchQueues(HttpRequest request) throws IOException, InterruptedException {
    HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    JsonNode page = new ObjectMapper().readTree(response.body());
    assertThat(page.path("page_count").asInt()).isLessThanOrEqualTo(1);
    return page.path("items");
  }
}
