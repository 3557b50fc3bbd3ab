package dev.retake.agent.network;

import dev.retake.agent.world.Stage;
import dev.retake.port.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Keeps from a server whatever may change something there, while a search uses the app. */
final class Writes {
  private final Stage stage;
  private final Set<String> reported = Collections.synchronizedSet(new HashSet<String>());

  /** {@code refused}, {@code stalled} or {@code scripted}. Null when everything is sent. */
  private volatile String treatment;

  Writes(Stage stage) {
    this.stage = stage;
    treatment = Json.string(stage.plan, "writes");
  }

  boolean areGuarded() {
    return treatment != null;
  }

  void treat(String next) {
    treatment = next;
  }

  /** Returns only if the request may be sent. */
  void check(Request request) throws IOException {
    if (areGuarded() && !treatment.equals("scripted") && !isRead(request)) {
      String host = request.url.replaceFirst("(?s)^\\w+://(?:[^/?#]*@)?([^/?#]*).*", "$1");
      throw withhold(request.method + " to " + host);
    }
  }

  /** Gives the failure for traffic that cannot be read, and so may be a write. */
  IOException withholdUnread(String host) {
    return withhold("traffic with " + host + " that it cannot read");
  }

  private IOException withhold(String what) {
    if (reported.add(what)) {
      stage.emit("network", "notice", "Retake withheld " + what, Json.of("withheld", what), null);
    }
    try {
      ReplayedBody.pause(Json.of("wait", treatment.equals("stalled") ? Integer.MAX_VALUE : 0));
    } catch (InterruptedIOException interrupted) {
      return interrupted;
    }
    return new UnknownHostException("Retake withheld " + what);
  }

  /** Some servers take a request's real method from a header or from the query. */
  private static boolean isRead(Request request) {
    for (String[] field : request.headers.fields) {
      if (field[0].toLowerCase(Locale.ROOT).matches("x-(http-)?method(-override)?")) {
        return false;
      }
    }
    return request.method.matches("GET|HEAD|OPTIONS")
        && request.body.length == 0
        && !request.url.matches("(?s).*[?&]_method=.*");
  }
}
