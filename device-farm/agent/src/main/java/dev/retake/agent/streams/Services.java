package dev.retake.agent.streams;

import android.net.ConnectivityManager;
import android.net.NetworkCapabilities;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hook;
import dev.retake.agent.world.Clip;
import dev.retake.agent.world.Delivery;
import dev.retake.agent.world.PushingSource;
import dev.retake.agent.world.Stage;
import dev.retake.agent.world.Subscription;
import dev.retake.agent.world.Values;
import dev.retake.port.Json;

/** What system services answer: connectivity, the battery, permissions and the like. */
public final class Services extends PushingSource {
  private static final String CONNECTIVITY = "connectivity";

  public Services(Stage stage) {
    super(stage, "services");
  }

  @Override
  protected void before(Call call) {
    ConnectivityManager.NetworkCallback callback =
        call.argument(ConnectivityManager.NetworkCallback.class);
    if (call.hook.kind == Hook.Kind.CALLBACK) {
      Subscription by = subscriptionOf(call.receiver, CONNECTIVITY);
      if (by != null && replays && !Delivery.isRunning()) {
        call.answer(null);
      } else if (by != null) {
        heard(
            by,
            Json.of("method", call.hook.name, "network", Values.encode(call.argument(0))),
            null);
      }
    } else if (callback != null && call.hook.name.startsWith("un")) {
      unsubscribe(callback, null);
    } else if (callback != null) {
      subscribe(new Subscription(call, callback, CONNECTIVITY, null, null));
    } else if (isQuestion(call)) {
      replayOutcome(call, keyOf(call));
    }
  }

  @Override
  protected void after(Call call) {
    if (isQuestion(call)) {
      recordOutcome(call, keyOf(call));
    }
  }

  @Override
  protected Delivery deliveryOf(final Clip clip) {
    return new Delivery() {
      @Override
      protected void deliver(Subscription to) {
        ConnectivityManager.NetworkCallback callback =
            (ConnectivityManager.NetworkCallback) to.listener;
        android.net.Network network = (android.net.Network) Values.decode(clip.data.opt("network"));
        if (clip.data.optString("method").equals("onAvailable")) {
          callback.onAvailable(network);
        } else if (clip.data.optString("method").equals("onLost")) {
          callback.onLost(network);
        } else {
          callback.onCapabilitiesChanged(
              network, new NetworkCapabilities((NetworkCapabilities) null));
        }
      }
    };
  }

  private static boolean isQuestion(Call call) {
    return !call.hook.descriptor.endsWith(")V");
  }

  /** The ids of the process and the user differ from device to device. */
  private static String keyOf(Call call) {
    return call.hook.name.endsWith("Permission")
        ? "permission " + call.argument(0)
        : question(call);
  }
}
