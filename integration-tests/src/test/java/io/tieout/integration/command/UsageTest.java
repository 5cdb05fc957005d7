package io.tieout.integration.command;

import static io.tieout.integration.command.Invocation.runTieout;
import static io.tieout.testbed.TestDatabase.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.testbed.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "", "demo", "diff", "init", "plan", "preview", "run", "history", "jobs", "runs", "serve"
      })
  void helpHasAnExample(String command) {
    assertThat(runTieout((command + " --help").strip().split(" ")).assertExitStatus(0).out)
        .contains("Usage: tieout", "Example", "  tieout " + command);
  }

  @ParameterizedTest
  @CsvSource({
    "ru, run runs",
    "run --form, --format",
    "jobs s, show submit",
    "runs show --format j, jsonl junit"
  })
  void bashCompletesCommandsOptionsAndFormats(String typed, String offered, @TempDir Path directory)
      throws IOException {
    Path script =
        Files.writeString(
            directory.resolve("completion"), runTieout("completion").assertExitStatus(0).out);
    // Outside a real completion, bash prints an error when the script sets that completion's
    // options.
    String complete =
        "source \"$0\"; compopt() { :; }; COMP_LINE=\"tieout $1\"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
            + " _complete_tieout; echo \"${COMPREPLY[*]}\"";

    assertThat(
            TestHost.runCommand(
                    new ProcessBuilder("bash", "-c", complete, script.toString(), typed))
                .strip())
        .isEqualTo(offered);
  }

  /** All of these fail before connecting. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "dif | Did you mean `diff`?",
        "URL | no command",
        "run | JOB.yaml",
        "run job.yaml URL | too many arguments",
        "run URL | no such file",
        "run job.yaml --formt jsonl | Did you mean `--format`?",
        "run job.yaml --format URL | --format",
        "run job.yaml --format=URL | --format",
        "run job.yaml --password SECRET | no option `--password`",
        "run job.yaml --password=SECRET | no option `--password`",
        "run job.yaml -pSECRET | no option `-p`",
        "diff | two sides",
        "diff URL t | two sides",
        "diff URL t URL t t | two sides",
        "diff URL t URL | The target needs a table",
        "diff a.csv b.csv | `a.csv`, is not a URL",
        "diff app:SECRET@127.0.0.1/db t URL t | not a URL",
        "diff postgress://app:SECRET@127.0.0.1/db t URL t | postgress",
        "diff URL URL -k id | one pair of tables",
        "diff URL t URL t --limit -1 | at least 0",
        "diff URL t URL t -w a='\uFFFD' | locale",
        "init --load URL URL | needs a table",
        "preview job.yaml --limit 0 | from 1",
        "jobs delte a | Did you mean `delete`?",
        "jobs --server http://a delete b | options after `delete`",
        "runs --server URL | no user or password",
        "serve --port 0 | from 1",
        "demo order | Did you mean `orders`?"
      })
  void reportsInvalidArguments(String line, String explanation) {
    runTieout(
            line.replace("URL", "postgresql://app:SECRET@127.0.0.1/db")
                .replace("SECRET", PASSWORD)
                .split(" "))
        .assertRejected(explanation);
  }
}
