package dev.retake.agent.network;

import dev.retake.agent.streams.RecordedEvent;
import dev.retake.agent.streams.StreamContext;
import dev.retake.port.Json;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import org.json.JSONObject;

/** Answers requests from the recording, with the delays and failures that it holds. */
final class ExchangeReplayer {
  private final StreamContext context;
  private final ExchangeMatcher matcher;

  ExchangeReplayer(StreamContext context) {
    this.context = context;
    matcher = new ExchangeMatcher(context.file("network.exchange"), context.plan.privateNames);
  }

  /** Puts a request on the replay's timeline. */
  static void report(StreamContext context, Request request, String outcome) {
    JSONObject data = Json.of("outcome", outcome, "headers", request.headers.json());
    context.emit("network", "exchange", request.toString(), data, request.body);
  }

  String keyOf(Request request) {
    return matcher.keyOf(request);
  }

  Response answer(Request request) throws IOException {
    ExchangeMatcher.Exchange exchange = matcher.take(request, context.marker().step);
    if (exchange == null) {
      report(context, request, "not in the recording");
      context.notice("network", "the recording lacks " + request + ", so it got no network");
      throw new UnknownHostException("not in the recording: " + request);
    }
    JSONObject head = exchange.head;
    if (head == null) {
      report(context, request, "no answer, as in the recording");
      ReplayedBody.pause(Json.of("wait", Integer.MAX_VALUE));
      throw new SocketTimeoutException("timeout");
    }
    String exception = head.optString("exception");
    String outcome =
        exception.isEmpty()
            ? head.optString("status")
            : exception.substring(exception.lastIndexOf('.') + 1);
    report(
        context,
        request,
        exchange.isExactly(request)
            ? outcome
            : outcome + ", though a nonce or a credential differs");
    ReplayedBody.pause(head);
    ReplayedBody.throwIfFailed(head);
    Headers headers = Headers.of(head.optJSONArray("headers"));
    // Stand-ins for credentials may have changed it.
    JSONObject end =
        exchange.body.isEmpty() ? null : exchange.body.get(exchange.body.size() - 1).data;
    long size = 0;
    for (RecordedEvent part : exchange.body) {
      size += part.size;
    }
    if (headers.contentLength() > 0 && size > 0 && end.has("last") && !end.has("exception")) {
      headers.remove("Content-Length");
      headers.add("Content-Length", Long.toString(size));
    }
    Response response =
        new Response(
            head.optInt("status"),
            head.optString("message"),
            headers,
            new ReplayedBody(exchange.body));
    response.url = Json.string(head, "url");
    return response;
  }
}
