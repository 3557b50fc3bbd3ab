package dev.retake.agent.network;

import android.os.SystemClock;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.protocol.Feed;
import dev.retake.agent.streams.ExceptionCodec;
import dev.retake.agent.streams.RecordedEvent;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StreamContext;
import dev.retake.port.Json;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.HttpsURLConnection;
import org.json.JSONObject;

/** Records and replays HTTP, through whichever client the app uses. */
public final class NetworkSource extends Source {
  final WriteGuard writeGuard;

  private final SocketHooks sockets = new SocketHooks(this);
  private final AtomicInteger exchanges = new AtomicInteger();
  private final ExchangeReplayer replayer;

  /** The count and the checksum of the requests so far, which do not depend on their order. */
  private int requestCount;

  private long requestSum;

  public NetworkSource(StreamContext context) {
    super(context, "network");
    replayer = new ExchangeReplayer(context);
    writeGuard = new WriteGuard(context);
  }

  public synchronized String requests() {
    return requestCount + " requests, checksum " + Long.toHexString(requestSum & 0xffff);
  }

  @Override
  protected void before(Call call) throws IOException {
    if (!isIntercepting()) {
      return;
    } else if (call.hook.owner.startsWith("org.apache.")) {
      ApacheTransport.execute(this, call);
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
    } else if (isSocketCall(call)) {
      sockets.before(call);
    }
  }

  @Override
  protected void after(Call call) throws Exception {
    if (!isIntercepting()) {
      return;
    } else if (call.hook.name.equals("openConnection") && call.result() != null) {
      call.answer(connection((URLConnection) call.result()));
    } else if (isSocketCall(call)) {
      sockets.after(call);
    }
  }

  @Override
  protected void onFeed(Feed feed) {
    if (feed instanceof Feed.Writes) {
      writeGuard.setMode(((Feed.Writes) feed).mode);
    }
  }

  private boolean isIntercepting() {
    return context.plan.observe || writeGuard.isActive();
  }

  boolean isReplayed() {
    return replays;
  }

  void notice(String text) {
    context.notice(name, text);
  }

  /** Returns whether traffic that cannot be captured may go to this host. If so, that is noted. */
  boolean allowsUncaptured(String host) {
    if (!writeGuard.isActive()) {
      notice("traffic with " + host + " is not HTTP/1, and is not captured");
      recordHostFact(SocketHooks.OPAQUE + host, new JSONObject());
    }
    return !writeGuard.isActive();
  }

  /** Records what is known of a host apart from its requests. */
  void recordHostFact(String key, JSONObject fact) {
    record("answer", key, fact, null);
  }

  /** Returns a fact that {@link #recordHostFact} recorded, or null. */
  JSONObject recordedHostFact(String key) {
    RecordedEvent event = answers.current(key);
    return event == null ? null : event.data;
  }

  /**
   * Returns the response to a request: from the recording in a replay, and else from the server.
   */
  Response exchange(Request request, Transport server) throws IOException {
    count(request);
    if (replays) {
      return replayer.answer(request);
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
    emitIfObserved("request", asked, request.body);
    try {
      writeGuard.check(request);
      Response response = server.send();
      long wait = SystemClock.uptimeMillis() - began;
      JSONObject head =
          Json.of("id", id, "wait", wait, "status", response.status, "message", response.message);
      Json.put(head, "headers", response.headers.json());
      Json.put(head, "url", response.url);
      emitIfObserved("response", head, null);
      if (context.records) {
        response.body = new RecordingBody(this, id, response);
      } else {
        response.body = new LiveBody(this, id, response);
        ExchangeReplayer.report(context, request, response.status + ", live");
      }
      return response;
    } catch (IOException failure) {
      JSONObject failed = ExceptionCodec.encode(failure);
      Json.put(failed, "id", id);
      Json.put(failed, "wait", SystemClock.uptimeMillis() - began);
      record("response", "", failed, null);
      if (!context.records) {
        ExchangeReplayer.report(context, request, failure.getClass().getSimpleName() + ", live");
      }
      throw failure;
    }
  }

  /**
   * Sends part of an exchange to the host, if it observes the network. A host that does not record
   * an exchange still reads it for credentials, to keep those out of the log.
   */
  void emitIfObserved(String kind, JSONObject data, byte[] bytes) {
    if (context.plan.observe) {
      context.emit(name, kind, "", data, bytes);
    }
  }

  private synchronized void count(Request request) {
    requestCount++;
    requestSum += replayer.keyOf(request).hashCode();
  }

  private static boolean isSocketCall(Call call) {
    return call.hook.owner.startsWith("java") && !call.hook.owner.endsWith(".URL");
  }

  private static boolean isHttp(URL url) {
    return url.getProtocol().matches("https?");
  }

  private URLConnection connection(URLConnection real) {
    if (real instanceof InterceptedHttpConnection
        || real instanceof InterceptedHttpsConnection
        || !(real instanceof HttpURLConnection)) {
      return real;
    }
    InterceptedHttpConnection connection =
        new InterceptedHttpConnection(this, (HttpURLConnection) real);
    return real instanceof HttpsURLConnection
        ? new InterceptedHttpsConnection(connection, (HttpsURLConnection) real)
        : connection;
  }
}
