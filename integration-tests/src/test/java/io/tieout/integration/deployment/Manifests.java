package io.tieout.integration.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.tieout.testbed.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The example overlay as kubectl renders it, read strictly into Kubernetes's model. */
final class Manifests {
  private static final Map<String, Class<? extends HasMetadata>> MODEL =
      Map.of(
          "rbac.authorization.k8s.io/v1 Role",
          Role.class,
          "rbac.authorization.k8s.io/v1 RoleBinding",
          RoleBinding.class,
          "v1 Namespace",
          Namespace.class,
          "v1 ConfigMap",
          ConfigMap.class,
          "v1 Secret",
          Secret.class,
          "v1 Service",
          Service.class,
          "apps/v1 Deployment",
          Deployment.class,
          "apps/v1 StatefulSet",
          StatefulSet.class,
          "policy/v1 PodDisruptionBudget",
          PodDisruptionBudget.class,
          "networking.k8s.io/v1 NetworkPolicy",
          NetworkPolicy.class);

  private static final Set<String> CUSTOM =
      Set.of(
          "keda.sh/v1alpha1 ScaledObject",
          "keda.sh/v1alpha1 TriggerAuthentication",
          "monitoring.coreos.com/v1 PrometheusRule",
          "monitoring.coreos.com/v1 ServiceMonitor");

  /** The model's classes would otherwise accept unknown fields. */
  static final ObjectMapper STRICT =
      new YAMLMapper()
          .setAnnotationIntrospector(
              new JacksonAnnotationIntrospector() {
                private static final long serialVersionUID = 1L;

                @Override
                public Boolean hasAnySetter(Annotated member) {
                  return false;
                }
              });

  private final List<HasMetadata> resources = new ArrayList<>();
  private final List<JsonNode> custom = new ArrayList<>();

  /**
   * {@code secrets} replace some of the files that the example's script makes, by their names. Each
   * of {@code addedSources} is a copy of {@code erp}, made as the manual describes.
   */
  Manifests(Map<String, String> secrets, String... addedSources) throws IOException {
    Path copy = TestHost.createDirectory("k8s");
    Path original = Path.of("../k8s");
    try (Stream<Path> files = Files.walk(original)) {
      for (Path file :
          files
              .skip(1)
              .filter(element -> !element.toString().endsWith(".secret"))
              .collect(toList())) {
        Files.copy(
            file, copy.resolve(original.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    Path example = copy.resolve("example");
    TestHost.runCommand(new ProcessBuilder(example.resolve("make-secrets").toString()));
    for (String source : addedSources) {
      addSource(example, source);
    }
    for (Map.Entry<String, String> secret : secrets.entrySet()) {
      Files.writeString(
          example.resolve(secret.getKey() + ".secret"),
          secret.getValue(),
          StandardOpenOption.TRUNCATE_EXISTING);
    }
    String rendered =
        TestHost.runCommand(
            new ProcessBuilder(
                TestHost.findProgram("kubectl", "/usr/bin", "kubernetes-client"),
                "kustomize",
                example.toString()));
    for (JsonNode document :
        STRICT.readerFor(JsonNode.class).<JsonNode>readValues(rendered).readAll()) {
      String kind = document.path("apiVersion").asText() + " " + document.path("kind").asText();
      if (CUSTOM.contains(kind)) {
        custom.add(document);
      } else {
        resources.add(STRICT.treeToValue(document, requireNonNull(MODEL.get(kind), kind)));
      }
    }
  }

  private static void addSource(Path example, String name) throws IOException {
    Path directory = Files.createDirectory(example.resolve(name));
    for (String file : List.of("kustomization.yaml", "queue.yaml", "url.secret")) {
      Files.writeString(
          directory.resolve(file),
          Files.readString(example.resolve("erp").resolve(file))
              .replace("erp", name)
              .replace("ERP", name.toUpperCase(Locale.ROOT).replace('-', '_')));
    }
    Path overlay = example.resolve("kustomization.yaml");
    Files.writeString(
        overlay, Files.readString(overlay).replace("bases:\n", "bases:\n  - " + name + "\n"));
  }

  <T> List<T> listResources(Class<T> kind) {
    return resources.stream().filter(kind::isInstance).map(kind::cast).collect(toList());
  }

  List<JsonNode> listCustomResources(String customKind) {
    return custom.stream()
        .filter(element -> element.path("kind").asText().equals(customKind))
        .collect(toList());
  }

  List<JsonNode> listSpecs(String customKind) {
    return listCustomResources(customKind).stream()
        .map(element -> element.path("spec"))
        .collect(toList());
  }

  <T extends HasMetadata> T findByName(Class<T> kind, String name) {
    return listResources(kind).stream()
        .filter(element -> element.getMetadata().getName().equals(name))
        .findFirst()
        .orElseThrow(() -> new AssertionError("There is no " + kind.getSimpleName() + " " + name));
  }

  static Container getContainer(Deployment deployment) {
    return deployment.getSpec().getTemplate().getSpec().getContainers().get(0);
  }

  Map<String, String> getEnvironment(Deployment deployment) {
    Map<String, String> environment = new TreeMap<>();
    for (EnvFromSource whole : getContainer(deployment).getEnvFrom()) {
      String secret = whole.getSecretRef().getName();
      findByName(Secret.class, secret)
          .getData()
          .keySet()
          .forEach(key -> environment.put(key, getSecret(secret, key)));
    }
    for (EnvVar variable : getContainer(deployment).getEnv()) {
      SecretKeySelector from =
          variable.getValueFrom() == null ? null : variable.getValueFrom().getSecretKeyRef();
      environment.put(
          variable.getName(),
          from == null ? variable.getValue() : getSecret(from.getName(), from.getKey()));
    }
    return environment;
  }

  String getSecret(String name, String key) {
    return new String(
        Base64.getMimeDecoder().decode(findByName(Secret.class, name).getData().get(key)), UTF_8);
  }
}
