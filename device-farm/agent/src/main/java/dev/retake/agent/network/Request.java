package dev.retake.agent.network;

import java.util.Arrays;

/** An HTTP request, whichever client made it. */
final class Request {
  /**
   * The most bytes that are kept of a body. A longer one is sent whole, but recorded and matched by
   * its start.
   */
  private static final int MAX_RECORDED_BODY_BYTES = 256 << 10;

  final String method;
  final String url;
  final Headers headers;
  final byte[] body;

  Request(String method, String url, Headers headers, byte[] body) {
    this.method = method;
    this.url = url;
    this.headers = headers;
    this.body = Arrays.copyOf(body, Math.min(body.length, MAX_RECORDED_BODY_BYTES));
  }

  @Override
  public String toString() {
    return method + " " + url;
  }
}
