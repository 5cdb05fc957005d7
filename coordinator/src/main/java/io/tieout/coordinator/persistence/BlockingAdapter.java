package io.tieout.coordinator.persistence;

import io.quarkus.vertx.core.runtime.context.VertxContextSafetyToggle;
import io.smallrye.common.vertx.VertxContext;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import java.time.Duration;
import java.util.function.Supplier;
import javax.inject.Singleton;

/** Blocks a worker thread on a reactive state database operation. */
@Singleton
public class BlockingAdapter {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Context eventLoop;

  BlockingAdapter(Vertx vertx) {
    eventLoop = ((VertxInternal) vertx).createEventLoopContext();
  }

  public <T> T await(Supplier<Uni<T>> operation) {
    // Hibernate Reactive stores its session in the context, and requires an unshared one.
    Context context = VertxContext.getOrCreateDuplicatedContext(eventLoop);
    VertxContextSafetyToggle.setContextSafe(context, true);
    try {
      return Uni.createFrom()
          .<T>deferred(operation::get)
          .runSubscriptionOn(task -> context.runOnContext(ignored -> task.run()))
          .await()
          .atMost(TIMEOUT);
    } catch (RuntimeException e) {
      throw StateFailures.classifyFailure(e);
    }
  }
}
