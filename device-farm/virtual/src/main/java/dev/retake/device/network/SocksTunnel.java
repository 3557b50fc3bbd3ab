package dev.retake.device.network;

import dev.retake.device.host.Logcat;
import dev.retake.kernel.Clock;
import dev.retake.kernel.ExternalWork;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Serves SOCKS 5 inside the sandbox, since that is what Java's sockets can be sent through. It asks
 * the host's proxy for {@code HOST PORT}, and gets an empty line or the reason for a refusal.
 */
final class SocksTunnel implements ExternalWork {
  private static final int SOCKS = 5;
  private static final int BY_NAME = 3;
  private static final int BY_IPV4 = 1;
  private static final int NOT_ALLOWED = 2;

  /**
   * Simulated time waits this much real time for an answer, and then the second limit for more of
   * it.
   */
  private static final long ANSWER_TIMEOUT_NANOS = 5000 * Clock.NANOS_PER_MILLI;

  private static final long QUIET_TIMEOUT_NANOS = 200 * Clock.NANOS_PER_MILLI;

  private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final Map<Socket, Long> awaitedUntil = new ConcurrentHashMap<>();
  private final Path proxy;
  private final Function<InetAddress, String> names;

  private interface IoAction {
    void run() throws IOException;
  }

  SocksTunnel(Path proxy, Function<InetAddress, String> names) throws IOException {
    this.proxy = proxy;
    this.names = names;
    spawn(
        () -> {
          while (true) {
            Socket app = server.accept();
            await(app, ANSWER_TIMEOUT_NANOS);
            spawn(() -> serve(app));
          }
        });
  }

  Proxy asProxy() {
    return new Proxy(Proxy.Type.SOCKS, server.getLocalSocketAddress());
  }

  @Override
  public boolean isIdle() {
    awaitedUntil.values().removeIf(until -> until - System.nanoTime() < 0);
    return awaitedUntil.isEmpty();
  }

  private void serve(Socket app) throws IOException {
    try (app;
        SocketChannel host = SocketChannel.open(UnixDomainSocketAddress.of(proxy))) {
      app.setTcpNoDelay(true);
      String destination = greet(app);
      host.write(StandardCharsets.UTF_8.encode(destination + "\n"));
      String refusal = readLine(host);
      if (!refusal.isEmpty()) {
        Logcat.info("The app's connection was refused: " + refusal);
      }
      byte outcome = (byte) (refusal.isEmpty() ? 0 : NOT_ALLOWED);
      await(app, QUIET_TIMEOUT_NANOS);
      app.getOutputStream().write(new byte[] {SOCKS, outcome, 0, BY_IPV4, 0, 0, 0, 0, 0, 0});
      spawn(
          () -> {
            try {
              copy(
                  Channels.newChannel(app.getInputStream()),
                  host,
                  () -> await(app, ANSWER_TIMEOUT_NANOS));
            } finally {
              host.shutdownOutput();
            }
          });
      copy(host, Channels.newChannel(app.getOutputStream()), () -> await(app, QUIET_TIMEOUT_NANOS));
    } finally {
      await(app, QUIET_TIMEOUT_NANOS);
    }
  }

  private String greet(Socket app) throws IOException {
    DataInputStream in = new DataInputStream(app.getInputStream());
    in.skipNBytes(1);
    in.skipNBytes(in.readUnsignedByte());
    app.getOutputStream().write(new byte[] {SOCKS, 0});
    in.skipNBytes(3);
    int form = in.readUnsignedByte();
    String name =
        form == BY_NAME
            ? new String(in.readNBytes(in.readUnsignedByte()), StandardCharsets.UTF_8)
            : names.apply(InetAddress.getByAddress(in.readNBytes(form == BY_IPV4 ? 4 : 16)));
    return name + " " + in.readUnsignedShort();
  }

  private void await(Socket app, long nanos) {
    awaitedUntil.put(app, System.nanoTime() + nanos);
  }

  private static String readLine(SocketChannel host) throws IOException {
    StringBuilder line = new StringBuilder();
    ByteBuffer one = ByteBuffer.allocate(1);
    while (host.read(one.clear()) > 0) {
      if (one.get(0) == '\n') {
        return line.toString();
      }
      line.append((char) one.get(0));
    }
    throw new EOFException();
  }

  private static void copy(ReadableByteChannel from, WritableByteChannel to, Runnable onData)
      throws IOException {
    for (ByteBuffer buffer = ByteBuffer.allocate(1 << 16); from.read(buffer.clear()) >= 0; ) {
      onData.run();
      to.write(buffer.flip());
    }
  }

  private static void spawn(IoAction work) {
    Runnable quietly =
        () -> {
          try {
            work.run();
          } catch (IOException closed) {
            // The app sees its socket close.
          }
        };
    Thread.ofPlatform().daemon().name("tunnel").start(quietly);
  }
}
