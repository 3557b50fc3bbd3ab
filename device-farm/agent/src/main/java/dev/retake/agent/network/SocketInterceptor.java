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
 * Replaces the two streams of one socket. What the app writes is read as HTTP, so a client is
 * captured whatever a minifier has made of it. Anything else passes through, and is reported. While
 * writes are guarded, nothing is sent until it has been read as a request.
 */
final class SocketInterceptor {
  /**
   * The most bytes that are buffered as one request, so that an endless upload cannot fill the
   * app's memory.
   */
  private static final int MAX_REQUEST_BYTES = 64 << 20;

  /** The most bytes that are read at once, which is the size of a TLS record. */
  private static final int PART_BYTES = 16 << 10;

  final String host;

  /** Whether the connection is only simulated, with no server behind it. */
  final boolean isSimulated;

  final InputStream input =
      new PartInputStream() {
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
          collectWritten(bytes, offset, count);
          if (!isSimulated && !network.writeGuard.isActive()) {
            socket().getOutputStream().write(bytes, offset, count);
          }
        }

        @Override
        public void flush() throws IOException {
          if (!isSimulated) {
            socket().getOutputStream().flush();
          }
        }

        @Override
        public void close() throws IOException {
          socket().close();
        }
      };

  private final NetworkSource network;

  /**
   * The socket, held weakly since it is this interceptor's key. Whoever reads from a socket also
   * holds it.
   */
  private final WeakReference<Socket> socket;

  private final boolean isSecure;
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();
  private InputStream fromServer;
  private InputStream responseBytes;
  private volatile boolean isOpaque;

  SocketInterceptor(
      NetworkSource network, Socket socket, String host, boolean isSecure, boolean isSimulated) {
    this.network = network;
    this.socket = new WeakReference<>(socket);
    this.host = host;
    this.isSecure = isSecure;
    this.isSimulated = isSimulated;
  }

  private Socket socket() throws SocketException {
    Socket held = socket.get();
    if (held == null || held.isClosed()) {
      throw new SocketException("Socket closed");
    }
    return held;
  }

  private void collectWritten(byte[] bytes, int offset, int count) throws IOException {
    if (!isOpaque) {
      written.write(bytes, offset, count);
      boolean isFirst = written.size() == count && count > 0;
      if (written.size() > MAX_REQUEST_BYTES
          || isFirst && (bytes[offset] < 'A' || bytes[offset] > 'Z')) {
        markOpaque();
      }
    }
  }

  private byte[] receive() throws IOException {
    byte[] part = responseBytes == null ? null : partOf(responseBytes);
    if (part != null) {
      return part;
    }
    responseBytes = null;
    final ByteArrayOutputStream asWritten = new ByteArrayOutputStream();
    final Request request = isOpaque ? null : takeRequest(asWritten);
    if (request != null) {
      Transport server =
          new Transport() {
            @Override
            public Response send() throws IOException {
              if (network.writeGuard.isActive()) {
                asWritten.writeTo(socket().getOutputStream());
                socket().getOutputStream().flush();
              }
              return HttpParser.readResponse(fromServer(), request);
            }
          };
      responseBytes = ResponseEncoder.encode(network.exchange(request, server), request);
      return partOf(responseBytes);
    } else if (isSimulated) {
      // A client reads for a moment to learn whether an idle connection still stands.
      if (socket().getSoTimeout() == 0) {
        markOpaque();
      }
      throw new SocketTimeoutException("timeout");
    } else if (network.writeGuard.isActive() && written.size() > 0) {
      markOpaque();
    }
    part = partOf(fromServer());
    if (part != null) {
      markOpaque();
    }
    return part;
  }

  /**
   * Returns the request that has been written, or null unless it is whole. Its bytes, and none
   * after them, go to {@code to}.
   */
  private Request takeRequest(OutputStream to) throws IOException {
    byte[] bytes = written.toByteArray();
    InputStream rest = new ByteArrayInputStream(bytes);
    Request request;
    try {
      request = HttpParser.readRequest(rest, isSecure);
    } catch (EOFException notWhole) {
      return null;
    }
    to.write(bytes, 0, network.writeGuard.isActive() ? bytes.length - rest.available() : 0);
    written.reset();
    if (request == null
        || request.method.equals("CONNECT")
        || request.headers.get("Upgrade") != null) {
      markOpaque();
      return null;
    }
    return request;
  }

  private void markOpaque() throws IOException {
    written.reset();
    if (network.writeGuard.isActive() && !isSimulated) {
      throw network.writeGuard.withholdUnreadable(host);
    }
    if (!isOpaque) {
      isOpaque = true;
      network.notice("traffic with " + host + " is not HTTP/1, and is not captured");
      network.recordHostFact(SocketHooks.OPAQUE + host, new JSONObject());
    }
    if (isSimulated) {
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
