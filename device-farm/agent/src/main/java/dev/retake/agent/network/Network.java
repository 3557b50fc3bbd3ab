package dev.retake.agent.network;

import android.os.SystemClock;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.world.Clip;
import dev.retake.agent.world.Failures;
import dev.retake.agent.world.Source;
import dev.retake.agent.world.Stage;
import dev.retake.port.Json;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.HttpsURLConnection;
import org.json.JSONObject;

/** HTTP, through whichever client the app uses. */
public final class Network extends Source {
  final Writes writes;

  private final Sockets sockets = new Sockets(this);
  private final AtomicInteger exchanges = new AtomicInteger();
  private final Recorded recorded;

  /** The requests so far, in a form that does not depend on their order. */
  private int requestCount;

  private long requestSum;

  public Network(Stage stage) {
    super(stage, "network");
    recorded = new Recorded(stage);
    writes = new Writes(stage);
  }

  public synchronized String requests() {
    return requestCount + " requests, checksum " + Long.toHexString(requestSum & 0xffff);
  }

  @Override
  protected void before(Call call) throws IOException {
    if (!isFollowed()) {
      return;
    } else if (call.hook.owner.startsWith("org.apache.")) {
      Apache.execute(this, call);
    } else if (call.hook.name.equals("openStream") && isHttp((URL) call.receiver)) {
      try {
        call.answer(connection(((URL) call.receiver).openConnection()).getInputStream());
      } catch (IOException failure) {
        call.fail(failure);
      }
    } else if (call.hook.name.equals("getContent") && isHttp((URL) call.receiver)) {
      notice("URL.getContent is not captured");
    } else if (call.hook.name.matches(
        "newWebSocket|newUrlRequestBuilder|newBidirectionalStreamBuilder|forAddress|forTarget")) {
      String kind =
          call.hook.owner.contains("grpc")
              ? "gRPC"
              : call.hook.owner.contains("chromium") ? "Cronet" : "WebSocket";
      notice(kind + " traffic is not captured");
    } else if (isOfSockets(call)) {
      sockets.before(call);
    }
  }

  @Override
  protected void after(Call call) throws Exception {
    if (!isFollowed()) {
      return;
    } else if (call.hook.name.equals("openConnection") && call.result() != null) {
      call.answer(connection((URLConnection) call.result()));
    } else if (isOfSockets(call)) {
      sockets.after(call);
    }
  }

  @Override
  protected void feed(String kind, JSONObject feed) {
    if (kind.equals("writes")) {
      writes.treat(feed.optString("writes"));
    }
  }

  private boolean isFollowed() {
    return stage.plan.optBoolean("observe") || writes.areGuarded();
  }

  boolean isReplayed() {
    return replays;
  }

  void notice(String text) {
    stage.notice(name, text);
  }

  /** Whether traffic that cannot be captured may go to this host. If so, that is noted. */
  boolean letsThrough(String host) {
    if (!writes.areGuarded()) {
      notice("traffic with " + host + " is not HTTP/1, and is not captured");
      remember(Sockets.OPAQUE + host, new JSONObject());
    }
    return !writes.areGuarded();
  }

  /** Records what is known of a host apart from its requests. */
  void remember(String key, JSONObject fact) {
    record("answer", key, fact, null);
  }

  /** Null when the recording has no such fact. */
  JSONObject recall(String key) {
    Clip clip = answers.current(key);
    return clip == null ? null : clip.data;
  }

  /** Has the recording answer, or else the server. */
  Reply exchange(Request request, Transport server) throws IOException {
    count(request);
    if (replays) {
      return recorded.answer(request);
    }
    int id = exchanges.incrementAndGet();
    long began = SystemClock.uptimeMillis();
    JSONObject asked =
        Json.of(
            "id",
            id,
            "method",
            request.method,
            "url",
            request.url,
            "headers",
            request.headers.json());
    tell("request", asked, request.body);
    try {
      writes.check(request);
      Reply reply = server.send();
      long wait = SystemClock.uptimeMillis() - began;
      JSONObject head =
          Json.of("id", id, "wait", wait, "status", reply.status, "message", reply.message);
      Json.put(head, "headers", reply.headers.json());
      Json.put(head, "url", reply.url);
      tell("response", head, null);
      if (stage.records) {
        reply.body = new RecordingBody(this, id, reply);
      } else {
        reply.body = new LiveBody(this, id, reply);
        Recorded.report(stage, request, reply.status + ", live");
      }
      return reply;
    } catch (IOException failure) {
      JSONObject failed = Failures.describe(failure);
      Json.put(failed, "id", id);
      Json.put(failed, "wait", SystemClock.uptimeMillis() - began);
      record("response", "", failed, null);
      if (!stage.records) {
        Recorded.report(stage, request, failure.getClass().getSimpleName() + ", live");
      }
      throw failure;
    }
  }

  /**
   * A host that does not record an exchange still reads it for credentials, to keep those out of
   * the log.
   */
  void tell(String kind, JSONObject data, byte[] bytes) {
    if (stage.plan.optBoolean("observe")) {
      stage.emit(name, kind, "", data, bytes);
    }
  }

  private synchronized void count(Request request) {
    requestCount++;
    requestSum += recorded.shapeOf(request).hashCode();
  }

  private static boolean isOfSockets(Call call) {
    return call.hook.owner.startsWith("java") && !call.hook.owner.endsWith(".URL");
  }

  private static boolean isHttp(URL url) {
    return url.getProtocol().matches("https?");
  }

  private URLConnection connection(URLConnection real) {
    if (real instanceof Connection
        || real instanceof SecureConnection
        || !(real instanceof HttpURLConnection)) {
      return real;
    }
    Connection connection = new Connection(this, (HttpURLConnection) real);
    return real instanceof HttpsURLConnection
        ? new SecureConnection(connection, (HttpsURLConnection) real)
        : connection;
  }
}
