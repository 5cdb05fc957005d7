package io.tieout.integration.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code tieout} script in a small project, with stub scripts for Maven and Java. */
class LauncherTest {
  private static final String MAVEN =
      String.join(
          "\n",
          "echo \"$*\" >>builds; echo 'building...'",
          "[ -z \"$BREAK_BUILD\" ] || exit 1",
          "mkdir -p cli/target; touch cli/target/tieout.jar",
          "case $* in *skip=false*) for s in coordinator extractor comparator history-writer; do",
          "  mkdir -p $s/target/quarkus-app; touch $s/target/quarkus-app/quarkus-run.jar",
          "done; esac");
  private static final String JAVA =
      String.join(
          "\n",
          "[ -z \"$JAVA_TOOL_OPTIONS\" ] || { echo 'Too small maximum heap'; exit 1; }",
          "for last; do :; done; echo \"ran $last\"");

  @TempDir Path directory;
  private Path project;
  private Path source;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void createProject() throws IOException {
    project = directory.resolve("my project");
    source = writeFile(project.resolve("cli/src/main/Main.java"), "");
    writeFile(project.resolve("pom.xml"), "");
    writeFile(project.resolve("examples/job.yaml"), "");
    writeFile(project.resolve("docs/job.schema.json"), "");
    writeFile(project.resolve("cli/pom.xml"), "");
    writeFile(project.resolve("libs/core/pom.xml"), "");
    writeFile(project.resolve("libs/core/src/main/Core.java"), "");
    writeFile(project.resolve("tieout"), Files.readString(Path.of("../tieout")));
    writeFile(directory.resolve("bin/mvn"), "#!/bin/sh\n" + MAVEN);
    writeFile(directory.resolve("bin/java"), "#!/bin/sh\n" + JAVA);
    Files.createSymbolicLink(directory.resolve("link"), Path.of("my project/tieout"));
    environment.put("JAVA_HOME", directory.toString());
    environment.put("JAVA_TOOL_OPTIONS", "");
    environment.put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
  }

  @Test
  void concurrentLaunchesBuildOnceAndPrintOnlyProgramOutput() throws Exception {
    for (Process process : List.of(startLauncher("two words"), startLauncher("two words"))) {
      assertThat(readOutput(process)).isEqualTo("ran two words\n");
      assertThat(process.waitFor()).isZero();
    }
    assertThat(listBuilds()).hasSize(1);
  }

  @Test
  void anEditOrADeletionMakesTheBuildStale() throws Exception {
    run("diff");
    backdateFiles();
    run("diff");
    assertThat(listBuilds()).hasSize(1);

    Files.writeString(source, "edited");
    run("diff");
    assertThat(listBuilds()).hasSize(2);

    backdateFiles();
    Files.delete(source);
    run("diff");
    assertThat(listBuilds()).hasSize(3);
  }

  @Test
  void onlyTheVersionOptionPackagesTheServices() throws Exception {
    Path service = project.resolve("extractor/target/quarkus-app/quarkus-run.jar");
    run("diff");
    assertThat(service).doesNotExist();

    run("--version");
    run("--version");
    run("diff");

    assertThat(service).exists();
    assertThat(listBuilds()).hasSize(2);
  }

  @Test
  void removesStaleLockOfKilledBuild() throws Exception {
    Process dead = new ProcessBuilder("true").start();
    dead.waitFor();
    Files.createSymbolicLink(
        Files.createDirectories(project.resolve("target/launcher")).resolve("lock"),
        Path.of(String.valueOf(dead.pid())));

    assertThat(readOutput(startLauncher("diff"))).isEqualTo("ran diff\n");
  }

  @Test
  void aFailedBuildIsStatusTwoAndIsTriedAgain() throws Exception {
    environment.put("BREAK_BUILD", "yes");
    assertFails("the build failed");

    environment.remove("BREAK_BUILD");
    assertThat(readOutput(startLauncher("diff"))).isEqualTo("ran diff\n");
  }

  @Test
  void aJavaThatCannotStartIsStatusTwo() throws Exception {
    environment.put("JAVA_TOOL_OPTIONS", "-Xmx1k");

    assertFails("Too small maximum heap");
  }

  private void assertFails(String reason) throws Exception {
    Process process = startLauncher("diff");
    assertThat(readOutput(process)).isEmpty();
    assertThat(new String(process.getErrorStream().readAllBytes(), UTF_8)).contains(reason);
    assertThat(process.waitFor()).isEqualTo(2);
  }

  private void run(String argument) throws Exception {
    assertThat(startLauncher(argument).waitFor()).isZero();
  }

  private Process startLauncher(String argument) throws IOException {
    ProcessBuilder command = new ProcessBuilder("./link", argument).directory(directory.toFile());
    command.environment().putAll(environment);
    return command.start();
  }

  private List<String> listBuilds() throws IOException {
    return Files.readAllLines(project.resolve("builds"));
  }

  /** So that the next change is newer, however coarse the file system's clock is. */
  private void backdateFiles() throws IOException {
    try (Stream<Path> paths = Files.walk(project)) {
      for (Path path : paths.toArray(Path[]::new)) {
        Files.setLastModifiedTime(path, FileTime.from(Instant.parse("2022-07-01T00:00:00Z")));
      }
    }
  }

  private static String readOutput(Process process) throws IOException {
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  private static Path writeFile(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    return file;
  }
}
