package io.tieout.core.job;

import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The {@code compare} section of a job. */
public final class Compare {
  public final Dataset source;
  public final Dataset target;
  /** Empty for the default: the source's primary key, else the whole row. */
  public final List<SourceText> keys;
  /** The only columns to compare beside the keys; empty for all. */
  public final List<SourceText> only;

  public final List<SourceText> exclude;
  public final List<SourceText> display;
  public final List<Rule> rules;
  public final List<SourceText> drillDown;
  public final boolean totalsOnly;
  public final @Nullable Recheck recheck;
  public final List<AcceptedDifference> accept;
  public final Expectations expect;

  public Compare(
      Dataset source,
      Dataset target,
      List<SourceText> keys,
      List<SourceText> only,
      List<SourceText> exclude,
      List<SourceText> display,
      List<Rule> rules,
      List<SourceText> drillDown,
      boolean totalsOnly,
      @Nullable Recheck recheck,
      List<AcceptedDifference> accept,
      Expectations expect) {
    this.source = source;
    this.target = target;
    this.keys = List.copyOf(keys);
    this.only = List.copyOf(only);
    this.exclude = List.copyOf(exclude);
    this.display = List.copyOf(display);
    this.rules = List.copyOf(rules);
    this.drillDown = List.copyOf(drillDown);
    this.totalsOnly = totalsOnly;
    this.recheck = recheck;
    this.accept = List.copyOf(accept);
    this.expect = expect;
  }

  public Compare withRecheck(@Nullable Recheck newRecheck) {
    return new Compare(
        source,
        target,
        keys,
        only,
        exclude,
        display,
        rules,
        drillDown,
        totalsOnly,
        newRecheck,
        accept,
        expect);
  }

  /** Creates a comparison with no rules, drill-down or recheck. */
  public static Compare of(
      Dataset source,
      Dataset target,
      List<SourceText> keys,
      List<SourceText> only,
      List<SourceText> exclude) {
    return new Compare(
        source,
        target,
        keys,
        only,
        exclude,
        List.of(),
        List.of(),
        List.of(),
        false,
        null,
        List.of(),
        Expectations.NONE);
  }

  public Compare withDatasets(Dataset newSource, Dataset newTarget) {
    return new Compare(
        newSource,
        newTarget,
        keys,
        only,
        exclude,
        display,
        rules,
        drillDown,
        totalsOnly,
        recheck,
        accept,
        expect);
  }

  /** Returns a copy with other values for the fields that name columns. */
  public Compare withColumns(
      List<SourceText> newKeys,
      List<SourceText> newExclude,
      List<SourceText> newDisplay,
      List<Rule> newRules,
      List<SourceText> newDrillDown,
      boolean newTotalsOnly) {
    return new Compare(
        source,
        target,
        newKeys,
        only,
        newExclude,
        newDisplay,
        newRules,
        newDrillDown,
        newTotalsOnly,
        recheck,
        accept,
        expect);
  }

  public Compare withAccept(List<AcceptedDifference> newAccept) {
    return new Compare(
        source,
        target,
        keys,
        only,
        exclude,
        display,
        rules,
        drillDown,
        totalsOnly,
        recheck,
        newAccept,
        expect);
  }
}
