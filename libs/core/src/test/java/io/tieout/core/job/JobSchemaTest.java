package io.tieout.core.job;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** Checks that the JSON Schema for editors matches the parser. */
class JobSchemaTest {
  private static final String SIDES =
      "source: {connection: a, table: t}, target: {connection: a, table: u}";

  @Test
  void everyExampleIsValid() throws IOException {
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(readSchema());
    try (Stream<Path> files = Files.walk(Path.of("../../examples"))) {
      List<Path> jobs = files.filter(file -> file.toString().endsWith(".yaml")).collect(toList());
      assertThat(jobs).isNotEmpty();
      for (Path job : jobs) {
        assertThat(schema.validate(parseYaml(Files.readString(job)))).as("%s", job).isEmpty();
      }
    }
    assertThat(schema.validate(parseYaml("{name: n, compare: {kyes: [], " + SIDES + "}}")))
        .isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | compare: {SIDES}, ?",
        "/properties/compare | compare: {SIDES, ?}",
        "/properties/compare/properties/recheck | compare: {SIDES, recheck: {after: 1s, ?}}",
        "/properties/compare/properties/expect | compare: {SIDES, expect: {?}}",
        "/properties/compare/properties/incremental | compare: {SIDES, incremental: {?}}",
        "/properties/suite | suite: {SCHEMAS, ?}",
        "/definitions/schema | suite: {source: {connection: a, ?}, target: {connection: a}}",
        "/definitions/table | suite: {SCHEMAS, tables: {t: {?}}}",
        "/definitions/side | suite: {SCHEMAS, tables: {t: {source: {?}}}}",
        "/definitions/accepted | suite: {SCHEMAS, accept: [{table: t, key: {}, source: {}, reason: r, ?}]}",
        "/properties/load | load: {SIDES, ?}",
        "/properties/load/properties/changes | load: {SIDES, changes: {type: a, order: b, ?}}",
        "/definitions/rule | compare: {SIDES, rules: {a: {?}}}",
        "/definitions/dataset | load: {source: {connection: a, table: t, ?}, target: {connection: a, table: u}}",
        "/definitions/join | load: {source: {connection: a, table: t, join: {table: j, on: x, ?}}, target: {connection: a, table: u}}",
        "/definitions/step | load: {source: {connection: a, table: t, steps: [{name: s, ?}]}, target: {connection: a, table: u}}",
        "/definitions/target | load: {source: {connection: a, table: t}, target: {connection: a, table: u, ?}}"
      })
  void eachSectionHasTheFieldsThatTheParserLists(String pointer, String job) throws IOException {
    String text =
        "{name: n, "
            + job.replace("SIDES", SIDES)
                .replace("SCHEMAS", "source: {connection: a}, target: {connection: a}")
                .replace("?", "zzzzzzzz: 1")
            + "}";
    String message = catchThrowable(() -> JobFile.parse(text, Map.of())).getMessage();
    String listed = message.replaceFirst("(?s).*Its fields are ([^.]*)\\..*", "$1");
    assertThat(readSchema().at(pointer + "/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder(listed.split(", | and ", -1));
  }

  private static JsonNode readSchema() throws IOException {
    return new ObjectMapper().readTree(Path.of("../../docs/job.schema.json").toFile());
  }

  /** Editors read YAML 1.2, in which `on` and a date are text. */
  private static JsonNode parseYaml(String text) {
    Object tree =
        new Yaml()
            .load(text.replace(" on:", " 'on':").replaceAll("(\\d{4}-\\d\\d-\\d\\d)", "'$1'"));
    return new ObjectMapper().valueToTree(tree);
  }
}
