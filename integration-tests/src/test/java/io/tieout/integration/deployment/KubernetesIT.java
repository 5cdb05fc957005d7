package io.tieout.integration.deployment;

import static io.tieout.integration.deployment.PackagedService.createWait;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.tieout.integration.command.Invocation;
import io.tieout.testbed.Certificates;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.RabbitServer;
import io.tieout.testbed.TestDatabase;
import io.tieout.testbed.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The manifests, and the services started from them with no cluster. The Secrets point at servers
 * on loopback, over TLS, and the state database is one that release 0.1 wrote.
 */
class KubernetesIT {
  private static final Path MONITORING = Path.of("../k8s/monitoring");
  private static final String VERIFIED =
      "?sslmode=verify-full&sslrootcert=" + Certificates.AUTHORITY;
  private static final TestDatabase STATE = PostgresServer.getSharedWithTls().createDatabase();
  private static final TestDatabase ERP = MariaDbServer.getShared().createDatabase();
  private static final TestDatabase DWH = PostgresServer.getSharedWithTls().createDatabase();
  private static final Map<String, PackagedService> PODS = new TreeMap<>();

  private static Manifests manifests;
  private static Prometheus prometheus;

  @BeforeAll
  static void startEachDeployment() throws IOException {
    // Prevents the stored runs from expiring.
    STATE.execute(
        Files.readString(Path.of("src/test/resources/releases/0.1/state.sql")),
        "update run set ended_at = now()");
    manifests =
        new Manifests(
            Map.of(
                "broker-url",
                    RabbitServer.getShared().getTlsUrl() + "?cacertfile=" + Certificates.AUTHORITY,
                "state-url", buildTlsUrl(STATE),
                "erp/url", buildTlsUrl(ERP),
                "dwh/url", buildTlsUrl(DWH)));
    for (Deployment deployment : manifests.listResources(Deployment.class)) {
      String module = Manifests.getContainer(deployment).getImage().replaceAll(".*/|:.*", "");
      PODS.put(
          deployment.getMetadata().getName(),
          new PackagedService(module, manifests.getEnvironment(deployment)));
    }
    PODS.values().forEach(PackagedService::start);
    String path = manifests.listSpecs("ServiceMonitor").get(0).at("/endpoints/0/path").asText();
    prometheus = new Prometheus(PODS.values(), path, MONITORING.resolve("alerts.yaml"));
    PODS.values().forEach(PackagedService::awaitReady);
  }

  @AfterAll
  static void stopServices() {
    PODS.values().forEach(pod -> pod.process.kill());
    Optional.ofNullable(prometheus).ifPresent(Prometheus::close);
  }

  @Test
  void modelRejectsUnknownField() {
    assertThatThrownBy(
            () ->
                Manifests.STRICT.readValue(
                    "spec: {template: {spec: {containres: []}}}", Deployment.class))
        .isInstanceOf(UnrecognizedPropertyException.class);
  }

  @Test
  void eachServiceReceivesOnlyItsSecrets() {
    Map<String, List<String>> held = new TreeMap<>();
    for (Deployment element : manifests.listResources(Deployment.class)) {
      held.put(
          element.getMetadata().getName(),
          manifests.getEnvironment(element).keySet().stream()
              .filter(name -> name.matches("TIEOUT_(?!BROKER).*"))
              .collect(toList()));
    }

    assertThat(held)
        .isEqualTo(
            Map.of(
                "tieout-coordinator",
                    List.of("TIEOUT_READ_TOKEN", "TIEOUT_STATE_URL", "TIEOUT_TOKEN"),
                "tieout-comparator", List.of(),
                "tieout-extractor-erp", List.of("TIEOUT_CONNECTION_ERP"),
                "tieout-extractor-dwh", List.of("TIEOUT_CONNECTION_DWH"),
                "tieout-history-writer", List.of("TIEOUT_CONNECTION_DWH")));
  }

  @Test
  void everyPodIsConfinedLimitedAndUnderANetworkPolicy() {
    assertThat(listPods())
        .hasSize(7)
        .allSatisfy(
            pod -> {
              Container container = pod.getSpec().getContainers().get(0);
              assertThat(pod.getSpec().getSecurityContext().getRunAsNonRoot()).isTrue();
              assertThat(container.getSecurityContext().getReadOnlyRootFilesystem()).isTrue();
              assertThat(container.getSecurityContext().getCapabilities().getDrop())
                  .containsExactly("ALL");
              assertThat(container.getResources().getLimits()).containsKeys("cpu", "memory");
              assertThat(manifests.listResources(NetworkPolicy.class))
                  .anyMatch(
                      policy ->
                          selectPods(policy.getSpec().getPodSelector().getMatchLabels())
                              .contains(pod));
            });
    assertThat(manifests.listResources(Service.class))
        .noneMatch(service -> selectPods(service.getSpec().getSelector()).isEmpty());
  }

  @Test
  void eachDeploymentAndItsBudgetSelectItsOwnPodsWhichAnswerTheirProbes() {
    for (Deployment deployment : manifests.listResources(Deployment.class)) {
      String name = deployment.getMetadata().getName();
      PodTemplateSpec podTemplate = deployment.getSpec().getTemplate();
      assertThat(selectPods(deployment.getSpec().getSelector().getMatchLabels()))
          .containsExactly(podTemplate);
      assertThat(
              selectPods(
                  manifests
                      .findByName(PodDisruptionBudget.class, name)
                      .getSpec()
                      .getSelector()
                      .getMatchLabels()))
          .containsExactly(podTemplate);
      Container container = Manifests.getContainer(deployment);
      assertThat(manifests.getEnvironment(deployment))
          .containsEntry(
              "QUARKUS_HTTP_PORT", container.getPorts().get(0).getContainerPort().toString());
      Stream.of(
              container.getStartupProbe(),
              container.getLivenessProbe(),
              container.getReadinessProbe())
          .forEach(
              probe ->
                  PODS.get(name)
                      .createRequest()
                      .get(probe.getHttpGet().getPath())
                      .then()
                      .statusCode(200));
    }
  }

  @Test
  void kubePrometheusSelectsTheMonitorAndTheRulesAndMayDiscoverThePods() throws IOException {
    assertThat(manifests.listSpecs("PrometheusRule"))
        .as("prometheus-rule.yaml, whose spec must equal alerts.yaml")
        .containsExactly(Manifests.STRICT.readTree(MONITORING.resolve("alerts.yaml").toFile()));
    assertThat(List.of("ServiceMonitor", "PrometheusRule"))
        .map(
            kind ->
                manifests.listCustomResources(kind).get(0).at("/metadata/labels/release").asText())
        .containsOnly("kube-prometheus-stack");
    RoleBinding binding = manifests.listResources(RoleBinding.class).get(0);
    Role role = manifests.findByName(Role.class, binding.getRoleRef().getName());
    assertThat(role.getMetadata().getNamespace()).isEqualTo("tieout");
    assertThat(binding.getSubjects())
        .map(subject -> subject.getNamespace() + "/" + subject.getName())
        .containsExactly("monitoring/prometheus-k8s");
  }

  @Test
  void theTrialBrokerMountsItsGeneratedConfiguration() {
    StatefulSet broker = manifests.findByName(StatefulSet.class, "trial-rabbitmq");
    String configMap =
        broker.getSpec().getTemplate().getSpec().getVolumes().get(1).getConfigMap().getName();

    assertThat(manifests.findByName(ConfigMap.class, configMap).getData().get("rabbitmq.conf"))
        .contains("rabbit@trial-rabbitmq-0." + broker.getSpec().getServiceName() + "\n");
  }

  @Test
  void theStateOfAnEarlierReleaseIsStillRead() throws SQLException {
    assertThat(runTieout("runs", "show", "differing", "--format", "jsonl").assertExitStatus(1).out)
        .startsWith(
            "{\"op\":\"U\",\"key\":{\"id\":\"2\"},\"changed\":[\"note\"],\"source\":{\"note\":\"é\"}");
    assertThat(
            STATE.countRows(
                "difference_batch where run_id = 'differing' and position('2' in terms) > 0"))
        .as("differences that a filter can find")
        .isOne();
    assertThat(STATE.queryRows("select id, found from run where number <= 3 order by number"))
        .containsExactly("differing 1", "loaded 2", "failing null");
    assertThat(runTieout("runs", "show", "loaded", "--format", "jsonl").assertExitStatus(0).out)
        .contains("\"inserted\":2");
    runTieout("runs", "show", "failing").assertRejected("absent");
    assertThat(runTieout("jobs", "show", "nightly").assertExitStatus(0).out)
        .contains("# Runs: 30 2 29 2 * Europe/Berlin", "--var least=1");
  }

  @Test
  void theAlertRulesPassTheirTests() {
    ProcessBuilder test =
        new ProcessBuilder(
            TestHost.findProgram("promtool", "/usr/bin", "prometheus"),
            "test",
            "rules",
            "alerts-test.yaml");

    assertThat(TestHost.runCommand(test.directory(MONITORING.toFile()))).contains("SUCCESS");
  }

  @Test
  void prometheusHasEveryMetricThatTheRulesAndTheDashboardName() throws IOException {
    ERP.execute(
        "create table orders (id int primary key, v int) select seq id, seq v from seq_1_to_1000");
    DWH.execute(
        "create table orders as select id, id + (id = 7)::int v from generate_series(1, 1000) id");
    runTieout(
            "jobs",
            "submit",
            JobTexts.writeJobFile(
                JobTexts.buildComparison("erp", "orders", "dwh", "orders")
                    + "\n  incremental: true"))
        .assertExitStatus(0);
    runTieout("jobs", "run", "orders").assertExitStatus(1);
    runTieout("run", JobTexts.writeJobFile(JobTexts.buildLoad("erp", "orders", "dwh", "history")))
        .assertExitStatus(0);
    String id = runTieout("runs", "--format", "jsonl").getLines().get(0).path("id").asText();

    for (String fact :
        List.of(
            "ALERTS{alertname='TieoutJobDiffers', job_name='orders', alertstate='firing'}",
            "tieout_job_differences{job_name='orders'} == 1",
            "tieout_job_open_differences{job_name='orders'} == 1",
            "tieout_differences_total{job_name='orders'} == 1",
            "tieout_changes_total{job_name='orders', change='inserted'} == 1000",
            "time() - tieout_job_last_success_timestamp_seconds{job_name='orders'} < 600",
            "tieout_rows_read_total{connection='erp'} >= 2000",
            "tieout_bytes_read_total{connection='erp'} >= 4000")) {
      createWait().alias(fact).until(() -> !prometheus.querySeries(fact).isEmpty());
    }
    for (String panel : listQueries("dashboard.json")) {
      createWait()
          .alias(panel)
          .until(() -> !prometheus.querySeries(panel.replace("$__rate_interval", "1m")).isEmpty());
      assertMetricsExist(panel);
    }
    for (String rule : listQueries("alerts.yaml")) {
      prometheus.querySeries(rule);
      assertMetricsExist(rule);
    }
    assertThat(PODS.values()).noneMatch(pod -> pod.fetchMetrics().contains(id));
  }

  private static void assertMetricsExist(String query) {
    assertThat(Pattern.compile("\\b(tieout_|jvm_|up\\b)\\w*").matcher(query).results())
        .isNotEmpty()
        .allSatisfy(
            name -> assertThat(prometheus.querySeries(name.group())).as(name.group()).isNotEmpty());
  }

  private static List<String> listQueries(String file) throws IOException {
    List<String> queries =
        Manifests.STRICT.readTree(MONITORING.resolve(file).toFile()).findValuesAsText("expr");
    assertThat(queries).hasSizeGreaterThan(10);
    return queries;
  }

  private static List<PodTemplateSpec> listPods() {
    return Stream.concat(
            manifests.listResources(Deployment.class).stream()
                .map(element -> element.getSpec().getTemplate()),
            manifests.listResources(StatefulSet.class).stream()
                .map(element -> element.getSpec().getTemplate()))
        .collect(toList());
  }

  private static List<PodTemplateSpec> selectPods(Map<String, String> labels) {
    return listPods().stream()
        .filter(pod -> pod.getMetadata().getLabels().entrySet().containsAll(labels.entrySet()))
        .collect(toList());
  }

  private static Invocation runTieout(String... arguments) {
    return Invocation.runTieout(
        Map.of("TIEOUT_TOKEN", manifests.getSecret("tieout-coordinator", "TIEOUT_TOKEN")),
        Stream.concat(
                Stream.of(arguments), Stream.of("--server", PODS.get("tieout-coordinator").url))
            .toArray(String[]::new));
  }

  private static String buildTlsUrl(TestDatabase database) {
    return database.getUrl().replace(TestHost.LOOPBACK, "localhost") + VERIFIED;
  }
}
