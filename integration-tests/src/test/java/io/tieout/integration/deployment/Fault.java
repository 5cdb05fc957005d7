package io.tieout.integration.deployment;

import io.tieout.integration.proxy.ProxyNetwork;
import io.tieout.integration.proxy.PublishedMessage;
import io.tieout.integration.proxy.TrafficEvent;
import io.tieout.integration.proxy.TrafficEvent.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;

/** An injected fault and the stage at which it occurs. */
final class Fault {
  static final List<String> SERVICES =
      List.of("coordinator", "extractor", "comparator", "history-writer");

  /** The fault type and its target. */
  enum Kind {
    /** SIGKILL to a service or the broker, which is then started again. */
    KILL,
    /** Drops every connection to the source, the target, the state database or the broker. */
    CUT,
    /** This kind and the next two apply to a published message. */
    DROP,
    REPEAT,
    DELAY
  }

  static final List<Fault> ALL = listFaults();

  final Kind kind;
  final String component;
  final Stage stage;
  private final boolean after;

  private Fault(Kind kind, String component, Stage stage, boolean after) {
    this.kind = kind;
    this.component = component;
    this.stage = stage;
    this.after = after;
  }

  /** Any {@code ALL.size()} seeds in a row give each fault once. */
  static Fault of(int seed) {
    return ALL.get(seed % ALL.size());
  }

  /** A comparison has no history-writer, and commits only to the state database. */
  boolean requiresLoad() {
    return component.equals("history-writer")
        || (stage == Stage.COMMIT && !component.equals(ProxyNetwork.STATE));
  }

  /** An undo reads no source, so it has no extractor and no comparator. */
  boolean requiresSource() {
    return stage != Stage.COMMIT
        && List.of("extractor", "comparator", "source").contains(component);
  }

  /** Whether the fault applies to this event, in a run whose target is on that connection. */
  boolean matchesEvent(TrafficEvent event, String target) {
    if (event.stage != stage) {
      return false;
    }
    if (kind == Kind.CUT) {
      return event.wire.server.equals(getServerName(target))
          && (!component.equals("source") || event.wire.service.equals("extractor"));
    }
    if (stage == Stage.COMMIT) {
      return component.equals("coordinator") || !event.wire.server.equals(ProxyNetwork.STATE);
    }
    return component.equals(ProxyNetwork.BROKER) || event.wire.service.equals(component);
  }

  /** Returns the action to run after the connection resumes: a restart or a delayed delivery. */
  Callable<?> injectFault(TrafficEvent event, Deployment deployment, String target, Random random)
      throws Exception {
    if (kind == Kind.KILL || kind == Kind.CUT) {
      if (after) {
        event.forwardAndDiscardResponse();
      }
      try {
        return kind == Kind.KILL
            ? killProcess(deployment)
            : dropConnections(deployment, target, random);
      } finally {
        event.disconnect();
      }
    }
    PublishedMessage message = (PublishedMessage) event;
    if (kind == Kind.REPEAT) {
      message.forward();
    } else {
      message.dropMessage();
    }
    // Message loss is detected after about 5 s, so the longest delay ends after the retry.
    int millis =
        List.of(0, 100, 500, 7000)
            .get(kind == Kind.REPEAT ? random.nextInt(3) : 1 + random.nextInt(3));
    return () -> {
      if (kind != Kind.DROP) {
        Thread.sleep(millis);
        message.publishCopy(deployment.broker.getUrl());
        // Allows time for the fault to take effect.
        Thread.sleep(500);
      }
      return null;
    };
  }

  @Override
  public String toString() {
    String when = kind == Kind.KILL || kind == Kind.CUT ? (after ? " after " : " before ") : " at ";
    return (kind + " " + component + when + stage).toLowerCase(Locale.ROOT);
  }

  private Callable<?> killProcess(Deployment deployment) {
    if (component.equals(ProxyNetwork.BROKER)) {
      deployment.broker.kill();
      return Executors.callable(deployment.broker::start);
    }
    PackagedService service = deployment.getService(component);
    service.process.kill();
    return Executors.callable(service::start);
  }

  private Callable<?> dropConnections(Deployment deployment, String target, Random random) {
    Duration outage = Duration.ofMillis(random.nextInt(4) * 500L);
    deployment.network.dropConnections(getServerName(target), outage);
    return () -> {
      Thread.sleep(outage.toMillis());
      return null;
    };
  }

  private String getServerName(String target) {
    if (component.equals("source")) {
      return "pg";
    }
    return component.equals("target") ? target : component;
  }

  private static List<Fault> listFaults() {
    List<Fault> faults = new ArrayList<>();
    for (boolean after : List.of(false, true)) {
      for (Stage stage : List.of(Stage.PUBLISH, Stage.ACKNOWLEDGEMENT, Stage.COMMIT)) {
        SERVICES.forEach(service -> faults.add(new Fault(Kind.KILL, service, stage, after)));
        faults.add(new Fault(Kind.KILL, ProxyNetwork.BROKER, stage, after));
        faults.add(
            new Fault(
                Kind.CUT,
                stage == Stage.COMMIT ? ProxyNetwork.STATE : ProxyNetwork.BROKER,
                stage,
                after));
      }
      faults.add(new Fault(Kind.CUT, "source", Stage.STATEMENT, after));
      faults.add(new Fault(Kind.CUT, "target", Stage.STATEMENT, after));
      faults.add(new Fault(Kind.CUT, "target", Stage.COMMIT, after));
    }
    for (Kind kind : List.of(Kind.DROP, Kind.REPEAT, Kind.DELAY)) {
      SERVICES.forEach(service -> faults.add(new Fault(kind, service, Stage.PUBLISH, false)));
    }
    Collections.shuffle(faults, new Random(1));
    return faults;
  }
}
