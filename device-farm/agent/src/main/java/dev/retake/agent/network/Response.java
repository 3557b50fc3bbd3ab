package dev.retake.agent.network;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** An HTTP response, from a server or from the recording. */
final class Response {
  final int status;
  final String message;
  final Headers headers;

  /** The body, which is never null. */
  InputStream body;

  /** The URL that redirects led to, for a client that follows them unseen. Otherwise null. */
  String url;

  Response(int status, String message, Headers headers, InputStream body) {
    this.status = status;
    this.message = message == null ? "" : message;
    this.headers = headers;
    this.body = body == null ? new ByteArrayInputStream(new byte[0]) : body;
  }
}
