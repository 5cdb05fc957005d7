package io.tieout.integration.live;

import io.tieout.testbed.TestHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Forwards each new connection to the next of some loopback ports. */
final class LoadBalancer implements AutoCloseable {
  private final ServerSocket listener =
      new ServerSocket(0, 50, InetAddress.getByName(TestHost.LOOPBACK));
  private final ExecutorService threads = Executors.newCachedThreadPool();

  LoadBalancer(int... ports) throws IOException {
    threads.execute(
        () -> {
          try {
            for (int count = 0; ; count++) {
              Socket client = listener.accept();
              Socket server = new Socket(TestHost.LOOPBACK, ports[count % ports.length]);
              threads.execute(() -> forward(client, server));
              threads.execute(() -> forward(server, client));
            }
          } catch (IOException closed) {
            threads.shutdown();
          }
        });
  }

  int getPort() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private static void forward(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException closed) {
      // The other direction closed both sockets.
    }
  }
}
