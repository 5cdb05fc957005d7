package io.tieout.connectors.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.QueryCommand;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLSocket;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.export.SslMode;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.plugin.tls.TlsSocketPluginLoader;

/**
 * Downloads one range of a binary log, with the address, credentials and TLS settings of a session.
 * It connects with server id 0, so it displaces no replica.
 */
final class BinlogStream {
  /**
   * Held, since a logger that is garbage-collected loses its level. The client logs every
   * connection.
   */
  private static final Logger CLIENT_LOGGER = Logger.getLogger(BinaryLogClient.class.getName());

  private static final int TIMEOUT_MILLIS = 60_000;
  private static final int HEADER_BYTES = 19;
  private static final int CRC32_BYTES = 4;
  private static final int ROTATE = 4;
  private static final int FORMAT_DESCRIPTION = 15;

  /** Receives each event in the range. */
  interface EventConsumer {
    /** Returns false to stop. */
    boolean accept(int type, byte[] body);
  }

  private final BinlogPosition start;
  private final BinlogPosition end;
  private final EventConsumer consumer;
  private String file;
  private long offset;
  private long fileTime;
  private int checksumBytes;
  private boolean isComplete;
  private boolean isStopped;
  private @Nullable Exception failure;

  BinlogStream(BinlogPosition start, BinlogPosition end, EventConsumer consumer) {
    this.start = start;
    this.end = end;
    this.consumer = consumer;
    this.file = start.file;
  }

  /**
   * Returns the end with its file's time; empty if the consumer stopped, or the start's file has
   * been replaced.
   */
  Optional<BinlogPosition> readEvents(Connection session) throws SQLException, IOException {
    createClient(session.unwrap(org.mariadb.jdbc.Connection.class).getClient()).connect();
    if (isComplete || isStopped) {
      return isComplete
          ? Optional.of(new BinlogPosition(end.file, end.offset, fileTime))
          : Optional.empty();
    }
    if (failure instanceof RuntimeException) {
      throw (RuntimeException) failure;
    }
    throw failure instanceof IOException
        ? (IOException) failure
        : new EOFException("the log ended before " + end.file + ":" + end.offset);
  }

  private BinaryLogClient createClient(Client session) {
    CLIENT_LOGGER.setLevel(Level.SEVERE);
    Configuration settings = session.getContext().getConf();
    HostAddress address = session.getHostAddress();
    BinaryLogClient client =
        new BinaryLogClient(
            address.host,
            address.port,
            requireNonNullElse(settings.user(), ""),
            requireNonNullElse(settings.password(), "")) {
          /**
           * The library declares an old client, for which the server must rewrite GTID events, and
           * fails on some.
           */
          @Override
          protected void requestBinaryLogStreamMaria(long serverId) throws IOException {
            channel.write(new QueryCommand("set @mariadb_slave_capability = 4"));
            checkError(channel.read());
            channel.write(new DumpBinaryLogCommand(serverId, start.file, start.offset));
          }
        };
    client.setBlocking(false);
    client.setKeepAlive(false);
    client.setConnectTimeout(TIMEOUT_MILLIS);
    client.setBinlogFilename(start.file);
    client.setBinlogPosition(start.offset);
    client.setSocketFactory(
        () -> {
          Socket socket = new Socket();
          socket.setSoTimeout(TIMEOUT_MILLIS);
          socket.setTcpNoDelay(true);
          return socket;
        });
    if (settings.sslMode() != SslMode.DISABLE) {
      client.setSSLMode(SSLMode.REQUIRED);
      client.setSslSocketFactory(socket -> startTls(socket, session));
    }
    client.setEventDeserializer(new RawEventReader());
    client.registerLifecycleListener(
        new BinaryLogClient.AbstractLifecycleListener() {
          @Override
          public void onCommunicationFailure(BinaryLogClient source, Exception cause) {
            failure = failure == null ? cause : failure;
          }
        });
    return client;
  }

  /** Verifies the server as the JDBC driver does. */
  private static SSLSocket startTls(Socket socket, Client session) throws SocketException {
    Configuration settings = session.getContext().getConf();
    try {
      TlsSocketPlugin plugin = TlsSocketPluginLoader.get(settings.tlsSocketType());
      SSLSocket secured =
          plugin.createSocket(
              socket, plugin.getSocketFactory(settings, session.getExceptionFactory()));
      secured.startHandshake();
      if (settings.sslMode() == SslMode.VERIFY_FULL) {
        plugin.verify(session.getHostAddress().host, secured.getSession(), -1);
      }
      return secured;
    } catch (SQLException | IOException e) {
      throw new SocketException("TLS failed: " + e.getMessage());
    }
  }

  /**
   * The server starts with a ROTATE and a FORMAT_DESCRIPTION event, also in the middle of a file.
   */
  private void handleEvent(ByteBuffer header, byte[] data) {
    int type = header.get(4) & 0xff;
    if (type == FORMAT_DESCRIPTION) {
      // The event ends with the checksum algorithm of its file, then room for a checksum.
      checksumBytes = data[data.length - CRC32_BYTES - 1] == 0 ? 0 : CRC32_BYTES;
      fileTime = Integer.toUnsignedLong(header.getInt(0));
      isStopped = file.equals(start.file) && start.fileTime != 0 && fileTime != start.fileTime;
    } else if (type == ROTATE) {
      offset = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN).getLong();
      file = new String(data, Long.BYTES, data.length - Long.BYTES - checksumBytes, UTF_8);
      return;
    } else {
      isStopped = !consumer.accept(type, Arrays.copyOf(data, data.length - checksumBytes));
    }
    offset = Math.max(offset, Integer.toUnsignedLong(header.getInt(13)));
    isComplete = !isStopped && file.equals(end.file) && offset >= end.offset;
  }

  /** Passes events on undecoded, so that the rows of other tables cost nothing. */
  private final class RawEventReader extends EventDeserializer {
    @Override
    @SuppressWarnings("deprecation") // The client passes the checksum type of the first event here.
    public void setChecksumType(ChecksumType type) {
      checksumBytes = type.getLength();
    }

    /** The client skips an event after any exception but an {@link EOFException}. */
    @Override
    public Event nextEvent(ByteArrayInputStream input) throws EOFException {
      try {
        ByteBuffer header =
            ByteBuffer.wrap(input.read(HEADER_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        byte[] data = input.read(header.getInt(9) - HEADER_BYTES);
        // Reading on to the end of the log spares the server a warning about an aborted connection.
        if (!isComplete) {
          handleEvent(header, data);
        }
      } catch (IOException | RuntimeException e) {
        failure = e;
      }
      if (isStopped || failure != null) {
        throw new EOFException();
      }
      EventHeaderV4 ignored = new EventHeaderV4();
      ignored.setEventType(EventType.UNKNOWN);
      return new Event(ignored, null);
    }
  }
}
