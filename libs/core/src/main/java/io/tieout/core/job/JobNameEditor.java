package io.tieout.core.job;

import io.tieout.core.error.UserErrorException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Changes the {@code name} in a job file's text. */
public final class JobNameEditor {
  private JobNameEditor() {}

  /**
   * {@code jobText} must be a valid job. {@code name} is written as a quoted scalar if it needs
   * that.
   */
  public static String replaceName(String jobText, String name) {
    YamlDocument document = new YamlDocument(jobText);
    String text = document.getText();
    for (NodeTuple entry : ((MappingNode) document.compose()).getValue()) {
      Node key = entry.getKeyNode();
      Node value = entry.getValueNode();
      // An alias would share the node, so other fields would change with it.
      if (key instanceof ScalarNode
          && ((ScalarNode) key).getValue().equals("name")
          && value.getAnchor() == null) {
        int start = text.offsetByCodePoints(0, value.getStartMark().getIndex());
        int end =
            text.substring(0, text.offsetByCodePoints(0, value.getEndMark().getIndex()))
                .stripTrailing()
                .length();
        boolean isPlain = name.matches("(?i)(?!null$)\\w[\\w.-]*");
        return text.substring(0, start)
            + (isPlain ? name : "'" + name.replace("'", "''") + "'")
            + text.substring(end);
      }
    }
    throw new UserErrorException(
        "Cannot edit this job's `name`. Write it without YAML anchors and merge keys.");
  }
}
