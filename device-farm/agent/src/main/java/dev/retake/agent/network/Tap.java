package dev.retake.agent.network;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import org.json.JSONObject;

/**
 * The two streams of one socket. What the app writes is read as HTTP, so a client is captured
 * whatever a minifier has made of it. Anything else passes through, and is reported. While writes
 * are guarded, nothing is sent until it has been read as a request.
 */
final class Tap {
  private static final int MAX_REQUEST_BYTES = 64 << 20;
  private static final int PART_BYTES = 16 << 10;

  final String host;

  /** No server is behind it. */
  final boolean isPretended;

  final InputStream input =
      new Parts() {
        @Override
        protected byte[] nextPart() throws IOException {
          return receive();
        }

        @Override
        public void close() throws IOException {
          socket().close();
        }
      };

  final OutputStream output =
      new OutputStream() {
        @Override
        public void write(int value) throws IOException {
          write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int count) throws IOException {
          note(bytes, offset, count);
          if (!isPretended && !network.writes.areGuarded()) {
            socket().getOutputStream().write(bytes, offset, count);
          }
        }

        @Override
        public void flush() throws IOException {
          if (!isPretended) {
            socket().getOutputStream().flush();
          }
        }

        @Override
        public void close() throws IOException {
          socket().close();
        }
      };

  private final Network network;

  /** Weak, since the socket is this tap's key. Whoever reads from a socket also holds it. */
  private final WeakReference<Socket> socket;

  private final boolean isSecure;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private InputStream fromServer;
  private InputStream response;
  private volatile boolean isOpaque;

  Tap(Network network, Socket socket, String host, boolean isSecure, boolean isPretended) {
    this.network = network;
    this.socket = new WeakReference<>(socket);
    this.host = host;
    this.isSecure = isSecure;
    this.isPretended = isPretended;
  }

  private Socket socket() throws SocketException {
    Socket held = socket.get();
    if (held == null || held.isClosed()) {
      throw new SocketException("Socket closed");
    }
    return held;
  }

  private void note(byte[] bytes, int offset, int count) throws IOException {
    if (!isOpaque) {
      written.write(bytes, offset, count);
      boolean isFirst = written.size() == count && count > 0;
      if (written.size() > MAX_REQUEST_BYTES
          || isFirst && (bytes[offset] < 'A' || bytes[offset] > 'Z')) {
        giveUp();
      }
    }
  }

  private byte[] receive() throws IOException {
    byte[] part = response == null ? null : partOf(response);
    if (part != null) {
      return part;
    }
    response = null;
    final ByteArrayOutputStream asWritten = new ByteArrayOutputStream();
    final Request request = isOpaque ? null : takeRequest(asWritten);
    if (request != null) {
      Transport server =
          new Transport() {
            @Override
            public Reply send() throws IOException {
              if (network.writes.areGuarded()) {
                asWritten.writeTo(socket().getOutputStream());
                socket().getOutputStream().flush();
              }
              return Wire.reply(fromServer(), request);
            }
          };
      response = Wire.bytesOf(network.exchange(request, server), request);
      return partOf(response);
    } else if (isPretended) {
      // A client reads for a moment to learn whether an idle connection still stands.
      if (socket().getSoTimeout() == 0) {
        giveUp();
      }
      throw new SocketTimeoutException("timeout");
    } else if (network.writes.areGuarded() && written.size() > 0) {
      giveUp();
    }
    part = partOf(fromServer());
    if (part != null) {
      giveUp();
    }
    return part;
  }

  /**
   * Null unless a whole request has been written. Its bytes, and none after them, go to {@code to}.
   */
  private Request takeRequest(OutputStream to) throws IOException {
    byte[] bytes = written.toByteArray();
    InputStream rest = new ByteArrayInputStream(bytes);
    Request request;
    try {
      request = Wire.request(rest, isSecure);
    } catch (EOFException notWhole) {
      return null;
    }
    to.write(bytes, 0, network.writes.areGuarded() ? bytes.length - rest.available() : 0);
    written.reset();
    if (request == null
        || request.method.equals("CONNECT")
        || request.headers.get("Upgrade") != null) {
      giveUp();
      return null;
    }
    return request;
  }

  private void giveUp() throws IOException {
    written.reset();
    if (network.writes.areGuarded() && !isPretended) {
      throw network.writes.withholdUnread(host);
    }
    if (!isOpaque) {
      isOpaque = true;
      network.notice("traffic with " + host + " is not HTTP/1, and is not captured");
      network.remember(Sockets.OPAQUE + host, new JSONObject());
    }
    if (isPretended) {
      throw new SocketException("Network is unreachable");
    }
  }

  private InputStream fromServer() throws IOException {
    fromServer =
        fromServer == null ? new BufferedInputStream(socket().getInputStream()) : fromServer;
    return fromServer;
  }

  private static byte[] partOf(InputStream from) throws IOException {
    byte[] buffer = new byte[PART_BYTES];
    int count = from.read(buffer);
    return count < 0 ? null : Arrays.copyOf(buffer, count);
  }
}
