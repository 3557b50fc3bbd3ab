package dev.retake.agent.network;

import java.util.Arrays;

/** An HTTP request, whichever client made it. */
final class Request {
  /** A longer body is sent whole, but recorded and matched by its start. */
  private static final int MAX_RECORDED_BODY = 256 << 10;

  final String method;
  final String url;
  final Headers headers;
  final byte[] body;

  Request(String method, String url, Headers headers, byte[] body) {
    this.method = method;
    this.url = url;
    this.headers = headers;
    this.body = Arrays.copyOf(body, Math.min(body.length, MAX_RECORDED_BODY));
  }

  @Override
  public String toString() {
    return method + " " + url;
  }
}
