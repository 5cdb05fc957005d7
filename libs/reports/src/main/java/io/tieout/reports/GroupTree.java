package io.tieout.reports;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.toList;

import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.result.DrillDownLevel.Group;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The groups of a drill-down's levels, as a tree. */
public final class GroupTree {
  private static final int IDENTICAL_GROUPS_PER_LEVEL = 12;
  private static final KeyOrder ORDER = new KeyOrder(index -> true);

  /** A group, or just its key where the level lists some of its children but not itself. */
  public static final class Node {
    /** Those with the largest errors first. */
    public final Map<List<String>, Node> children = new LinkedHashMap<>();

    public DrillDownLevel.@Nullable Group group;
  }

  public final Node root = new Node();
  /** A sentence for each level. */
  public final List<String> captions = new ArrayList<>();

  private final ComparisonSummary summary;
  private final int scale;
  private final boolean hasAcceptedDifferences;

  /** {@code limit} caps the groups at each level. */
  public GroupTree(ComparisonSummary summary, int limit) {
    this.summary = summary;
    this.hasAcceptedDifferences = summary.signOff.countAccepted().getDifferences() > 0;
    this.scale =
        NumberFormatter.findScale(
            summary.levels.stream()
                .flatMap(level -> level.groups.stream())
                .flatMap(group -> Stream.of(group.source, group.target))
                .filter(Objects::nonNull)
                .flatMap(List::stream));
    for (DrillDownLevel level : summary.levels) {
      List<Group> shown = selectGroups(level, limit);
      shown.forEach(this::insertGroup);
      captions.add(formatCaption(level, shown));
    }
  }

  /** The names of a group's totals. */
  public List<String> getTotals(Group group) {
    return summary.levels.get(group.key.size() - 1).totals;
  }

  /** The indexes of the totals that differ, or index 0 if none does. */
  public List<Integer> selectTotals(Group group) {
    List<Integer> unequal = findUnequal(group);
    return unequal.isEmpty() && !getTotals(group).isEmpty() ? List.of(0) : unequal;
  }

  public String formatResult(Group group) {
    if (group.source == null || group.target == null) {
      return group.source == null ? "target only" : "source only";
    }
    if (group.differs) {
      return findUnequal(group).isEmpty() && !getTotals(group).isEmpty()
          ? "rows differ"
          : "differs";
    }
    if (hasToleratedDifference(group)) {
      boolean tolerated = summary.counts.tolerated.rowCount > 0;
      return !hasAcceptedDifferences ? "within tolerance" : tolerated ? "passed" : "accepted";
    }
    return summary.totalsOnly ? "equal" : "identical";
  }

  /** Empty where the side lacks the group. */
  public String formatTotal(@Nullable List<String> side, int index) {
    return side == null ? "" : formatPadded(side.get(index));
  }

  /** Source total minus target total; a missing total counts as zero. */
  public String formatDifference(Group group, int index) {
    BigDecimal difference = group.findDifference(index).orElse(null);
    if (difference == null || !(group.differs || hasToleratedDifference(group))) {
      return "";
    }
    return (difference.signum() > 0 ? "+" : "")
        + formatPadded(difference.stripTrailingZeros().toPlainString());
  }

  /** Without a tolerance or an accepted difference, only rounding can make such totals unequal. */
  private boolean hasToleratedDifference(Group group) {
    return (summary.counts.tolerated.rowCount > 0 || hasAcceptedDifferences)
        && !findUnequal(group).isEmpty();
  }

  private List<Integer> findUnequal(Group group) {
    return IntStream.range(0, getTotals(group).size())
        .filter(i -> !Objects.equals(getTotal(group.source, i), getTotal(group.target, i)))
        .boxed()
        .collect(toList());
  }

  private static List<Group> selectGroups(DrillDownLevel level, int limit) {
    List<Group> sorted =
        level.groups.stream()
            .sorted(Group.LARGEST_ERROR_FIRST.thenComparing(group -> group.key, ORDER))
            .collect(toList());
    return Stream.concat(
            sorted.stream().filter(group -> group.differs),
            sorted.stream().filter(group -> !group.differs).limit(IDENTICAL_GROUPS_PER_LEVEL))
        .limit(limit)
        .collect(toList());
  }

  private String formatCaption(DrillDownLevel level, List<Group> shown) {
    String total = formatCount(level.getCompared(), "group");
    String equal =
        formatCount(level.identical) + (summary.totalsOnly ? " with equal totals" : " identical");
    long omittedCount = level.getCompared() - shown.size();
    long differingCount = level.differing - shown.stream().filter(group -> group.differs).count();
    String omitted =
        omittedCount == 0
            ? ""
            : "; "
                + formatCount(omittedCount)
                + " not shown"
                + (differingCount == 0
                    ? ""
                    : ", of which " + formatCount(differingCount) + " with smaller errors");
    return String.format(
        "By %s: %s, %s, %s differing%s.",
        CellText.formatNames(level.keys), total, equal, formatCount(level.differing), omitted);
  }

  private void insertGroup(Group group) {
    Node node = root;
    for (int depth = 1; depth <= group.key.size(); depth++) {
      node = node.children.computeIfAbsent(group.key.subList(0, depth), key -> new Node());
    }
    node.group = group;
  }

  private String formatPadded(@Nullable String total) {
    return CellText.formatValue(NumberFormatter.pad(total, scale));
  }

  private static @Nullable String getTotal(@Nullable List<String> side, int index) {
    return side == null ? null : side.get(index);
  }
}
