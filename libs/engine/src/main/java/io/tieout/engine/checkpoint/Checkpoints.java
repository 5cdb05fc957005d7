package io.tieout.engine.checkpoint;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * One scope of a {@link CheckpointStore}. A checkpoint is a value, in the encoding of messages, and
 * any number of chunks.
 */
public final class Checkpoints {
  /** For a run that cannot be resumed. It stores and encodes nothing. */
  public static final Checkpoints NONE = new Checkpoints(null, "");

  private final @Nullable CheckpointStore store;
  private final String prefix;

  private Checkpoints(@Nullable CheckpointStore store, String prefix) {
    this.store = store;
    this.prefix = prefix;
  }

  public static Checkpoints of(CheckpointStore store) {
    return new Checkpoints(store, "");
  }

  public boolean isDurable() {
    return store != null;
  }

  /** Returns checkpoints whose names cannot collide with those of any other scope. */
  public Checkpoints withScope(String name) {
    return new Checkpoints(store, prefix + name.replace("%", "%25").replace("/", "%2F") + "/");
  }

  /** Like {@link #withScope}, with a hash of {@code values} as the name. */
  public Checkpoints withContentScope(Object... values) {
    if (store == null) {
      return this;
    }
    return withScope(UUID.nameUUIDFromBytes(CheckpointCodec.encode(values)).toString());
  }

  public void save(String name, Object value) {
    save(name, value, List.of());
  }

  public void save(String name, Object value, Iterable<byte[]> chunks) {
    if (store != null) {
      store.save(
          prefix + name, () -> prependChunk(CheckpointCodec.encode(value), chunks.iterator()));
    }
  }

  /** Unlike that of {@link Stream#concat}, this iterator buffers nothing. */
  private static Iterator<byte[]> prependChunk(byte[] first, Iterator<byte[]> rest) {
    return Stream.iterate(first, Objects::nonNull, previous -> rest.hasNext() ? rest.next() : null)
        .iterator();
  }

  /** Returns the value that an earlier attempt saved as {@code name}. */
  public <T> Optional<T> find(String name, Class<T> type) {
    return find(name, type, chunk -> {});
  }

  /** Also passes the checkpoint's chunks to {@code chunks}. */
  public <T> Optional<T> find(String name, Class<T> type, Consumer<byte[]> chunks) {
    List<T> values = new ArrayList<>();
    if (store != null) {
      store.read(
          prefix + name,
          chunk -> {
            if (values.isEmpty()) {
              values.add(CheckpointCodec.decode(chunk, type));
            } else {
              chunks.accept(chunk);
            }
          });
    }
    return values.stream().findFirst();
  }

  /** Returns the saved value of {@code name}, or else computes and saves it. */
  public <T> T computeIfAbsent(String name, Class<T> type, Supplier<T> computation) {
    return find(name, type)
        .orElseGet(
            () -> {
              T value = computation.get();
              save(name, value);
              return value;
            });
  }
}
