package dev.retake.agent.network;

import dev.retake.agent.world.Clip;
import dev.retake.agent.world.Reel;
import dev.retake.agent.world.Stage;
import dev.retake.port.Json;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONObject;

/** The recording's exchanges, and which of them answers a request. */
final class Recorded {
  private static final class Exchange {
    final List<Clip> body = new ArrayList<>();
    Clip request;
    int bodyHash;

    /** Null until a request has come that no shape fits. */
    RequestPattern pattern;

    JSONObject response;
    boolean isUsed;

    boolean isExactly(Request asked) {
      return request.data.optString("url").equals(asked.url)
          && bodyHash == Arrays.hashCode(asked.body);
    }
  }

  private final Stage stage;
  private final Shapes shapes;
  private final List<Exchange> all = new ArrayList<>();
  private Map<String, List<Exchange>> byShape;

  Recorded(Stage stage) {
    this.stage = stage;
    shapes = new Shapes(stage.plan.optString("private_names"));
  }

  /** Puts a request on the replay's timeline. */
  static void report(Stage stage, Request request, String outcome) {
    JSONObject data = Json.of("outcome", outcome, "headers", request.headers.json());
    stage.emit("network", "exchange", request.toString(), data, request.body);
  }

  String shapeOf(Request request) {
    return shapes.of(request.method, request.url, request.body);
  }

  Reply answer(Request request) throws IOException {
    Exchange exchange = take(request);
    if (exchange == null) {
      report(stage, request, "not in the recording");
      stage.notice("network", "the recording lacks " + request + ", so it got no network");
      throw new UnknownHostException("not in the recording: " + request);
    }
    JSONObject response = exchange.response;
    if (response == null) {
      report(stage, request, "no answer, as in the recording");
      ReplayedBody.pause(Json.of("wait", Integer.MAX_VALUE));
      throw new SocketTimeoutException("timeout");
    }
    String exception = response.optString("exception");
    String outcome =
        exception.isEmpty()
            ? response.optString("status")
            : exception.substring(exception.lastIndexOf('.') + 1);
    report(
        stage,
        request,
        exchange.isExactly(request)
            ? outcome
            : outcome + ", though a nonce or a credential differs");
    ReplayedBody.pause(response);
    ReplayedBody.throwIfFailed(response);
    Headers headers = Headers.of(response.optJSONArray("headers"));
    // Stand-ins for credentials may have changed it.
    JSONObject end =
        exchange.body.isEmpty() ? null : exchange.body.get(exchange.body.size() - 1).data;
    long size = 0;
    for (Clip part : exchange.body) {
      size += part.size;
    }
    if (headers.contentLength() > 0 && size > 0 && end.has("last") && !end.has("exception")) {
      headers.remove("Content-Length");
      headers.add("Content-Length", Long.toString(size));
    }
    Reply reply =
        new Reply(
            response.optInt("status"),
            response.optString("message"),
            headers,
            new ReplayedBody(exchange.body));
    reply.url = Json.string(response, "url");
    return reply;
  }

  /**
   * Null when nothing fits. Only a request that changes nothing may get an answer a second time.
   */
  private synchronized Exchange take(Request request) {
    Exchange alike = takeBest(index().get(shapeOf(request)), request);
    return alike == null ? takeBest(fitting(request), request) : alike;
  }

  /** The exchanges whose requests are this one but for what redacting has changed. */
  private List<Exchange> fitting(Request request) {
    RequestPattern live =
        new RequestPattern(shapes, request.method, request.url, request.body, null);
    List<Exchange> fitting = new ArrayList<>();
    for (Exchange one : all) {
      JSONObject asked = one.request.data;
      if (one.pattern == null) {
        one.pattern =
            new RequestPattern(
                shapes,
                asked.optString("method"),
                asked.optString("url"),
                one.request.bytes(),
                asked.optJSONArray("own_stand_ins"));
      }
      if (one.pattern.matches(live)) {
        fitting.add(one);
      }
    }
    return fitting;
  }

  private Exchange takeBest(List<Exchange> alike, Request request) {
    Exchange best = null;
    long leastCost = Long.MAX_VALUE;
    for (int i = 0; alike != null && i < alike.size(); i++) {
      Exchange one = alike.get(i);
      int later = one.request.step - stage.cue().step;
      // An answer of a later step may tell of what the person has not done yet.
      long cost =
          (one.isExactly(request) ? 0 : 1L << 40)
              + (later > 0 ? 1L << 30 : 0)
              + 2L * Math.abs(later)
              + (one.isUsed ? 1 : 0);
      if (cost < leastCost && (!one.isUsed || request.method.matches("GET|HEAD"))) {
        best = one;
        leastCost = cost;
      }
    }
    if (best != null) {
      best.isUsed = true;
    }
    return best;
  }

  private Map<String, List<Exchange>> index() {
    if (byShape != null) {
      return byShape;
    }
    byShape = new HashMap<>();
    Map<Integer, Exchange> open = new HashMap<>();
    Reel reel = new Reel(stage.file("network.exchange"), 0);
    for (Clip clip = reel.next(); clip != null; clip = reel.next()) {
      Exchange exchange = open.get(clip.data.optInt("id"));
      if (clip.key.equals("request")) {
        open.put(clip.data.optInt("id"), begin(clip));
      } else if (exchange != null && clip.key.equals("response")) {
        exchange.response = clip.data;
      } else if (exchange != null) {
        exchange.body.add(clip);
      }
    }
    return byShape;
  }

  private Exchange begin(Clip request) {
    Exchange exchange = new Exchange();
    byte[] body = request.bytes();
    exchange.request = request;
    exchange.bodyHash = Arrays.hashCode(body);
    String shape = shapes.of(request.data.optString("method"), request.data.optString("url"), body);
    if (!byShape.containsKey(shape)) {
      byShape.put(shape, new ArrayList<Exchange>());
    }
    byShape.get(shape).add(exchange);
    all.add(exchange);
    return exchange;
  }
}
