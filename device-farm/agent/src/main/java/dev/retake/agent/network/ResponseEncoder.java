package dev.retake.agent.network;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Writes a response as HTTP/1.1, for a client that reads it from an intercepted socket. */
final class ResponseEncoder {
  /** The most bytes in a chunk, which is the size of a TLS record. */
  private static final int PART_BYTES = 16 << 10;

  private ResponseEncoder() {}

  /** Returns the bytes that a server would send. A body of no stated length goes in chunks. */
  static InputStream encode(final Response response, Request to) {
    response.headers.remove("Transfer-Encoding");
    final boolean isChunked =
        HttpParser.hasBody(response.status, to) && response.headers.contentLength() < 0;
    final StringBuilder head =
        new StringBuilder("HTTP/1.1 " + response.status + " " + response.message + "\r\n");
    for (String[] field : response.headers.fields) {
      head.append(field[0]).append(": ").append(field[1]).append("\r\n");
    }
    head.append(isChunked ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n");
    return new PartInputStream() {
      private boolean hasBegun;
      private boolean hasEnded;

      @Override
      protected byte[] nextPart() throws IOException {
        if (!hasBegun) {
          hasBegun = true;
          return latin(head.toString());
        } else if (hasEnded) {
          return null;
        }
        byte[] buffer = new byte[PART_BYTES];
        int count = Math.max(0, response.body.read(buffer));
        hasEnded = count == 0;
        ByteArrayOutputStream part = new ByteArrayOutputStream();
        part.write(latin(isChunked ? Integer.toHexString(count) + "\r\n" : ""));
        part.write(buffer, 0, count);
        part.write(latin(isChunked ? "\r\n" : ""));
        return part.toByteArray();
      }
    };
  }

  private static byte[] latin(String text) {
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }
}
