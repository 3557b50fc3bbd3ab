package dev.retake.agent.sources;

import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.os.BatteryManager;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hook;
import dev.retake.agent.protocol.Feed;
import dev.retake.agent.streams.CallbackSource;
import dev.retake.agent.streams.Delivery;
import dev.retake.agent.streams.RecordedEvent;
import dev.retake.agent.streams.StreamContext;
import dev.retake.agent.streams.Subscription;
import dev.retake.agent.streams.ValueCodec;
import dev.retake.agent.util.Reflection;
import dev.retake.port.Json;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.json.JSONObject;

/** Records and replays broadcasts from outside the app, by action. The app's own are left alone. */
public final class BroadcastSource extends CallbackSource {
  /** The actions that follow from the replaying device itself, or from the app's own windows. */
  private static final List<String> DEVICE_ACTIONS =
      Arrays.asList(Intent.ACTION_CONFIGURATION_CHANGED, Intent.ACTION_LOCALE_CHANGED);

  private final Set<String> ownActions =
      Collections.newSetFromMap(new ConcurrentHashMap<String, Boolean>());
  private volatile Intent fedBattery;

  public BroadcastSource(StreamContext context) {
    super(context, "broadcasts");
  }

  @Override
  protected void before(Call call) {
    Intent intent = call.argument(Intent.class);
    String action = intent == null ? null : intent.getAction();
    if (call.hook.name.equals("unregisterReceiver") && call.argument(0) != null) {
      unsubscribe(call.argument(0), null);
    } else if (action != null && call.hook.kind == Hook.Kind.CALL) {
      ownActions.add(action);
    } else if (action != null && !ownActions.contains(action) && !DEVICE_ACTIONS.contains(action)) {
      onReceive(call, intent);
    }
  }

  @Override
  protected void after(Call call) {
    IntentFilter filter = call.argument(IntentFilter.class);
    if (filter == null || filter.countActions() == 0 || call.thrown() != null) {
      return;
    }
    for (int i = 0; call.argument(0) != null && i < filter.countActions(); i++) {
      subscribe(new Subscription(call, call.argument(0), filter.getAction(i), call.receiver, null));
    }
    if (fedBattery != null && filter.hasAction(Intent.ACTION_BATTERY_CHANGED)) {
      call.answer(new Intent(fedBattery));
    }
    String sticky = "sticky " + filter.getAction(0);
    replayOutcome(call, sticky);
    if (call.result() != null) {
      recordOutcome(call, sticky);
    }
  }

  @Override
  protected void onFeed(Feed feed) {
    if (feed instanceof Feed.Battery) {
      fedBattery =
          new Intent(Intent.ACTION_BATTERY_CHANGED)
              .putExtra(BatteryManager.EXTRA_PRESENT, true)
              .putExtra(BatteryManager.EXTRA_LEVEL, ((Feed.Battery) feed).percent)
              .putExtra(BatteryManager.EXTRA_SCALE, 100)
              .putExtra(BatteryManager.EXTRA_PLUGGED, 0)
              .putExtra(BatteryManager.EXTRA_STATUS, BatteryManager.BATTERY_STATUS_DISCHARGING);
      for (Subscription one : subscribers(Intent.ACTION_BATTERY_CHANGED)) {
        post(one, delivery(new Intent(fedBattery)));
      }
    }
  }

  @Override
  protected boolean push(RecordedEvent event) {
    if (!event.data.has("receiver")) {
      return super.push(event);
    }
    Intent intent = (Intent) ValueCodec.decode(event.data.opt("intent"));
    final String receiver = event.data.optString("receiver");
    // The system would refuse to let the app send most of these to itself.
    Subscription declared =
        new Subscription(Reflection.construct(Reflection.type(receiver)), event.key, context.app);
    if (declared.listener instanceof BroadcastReceiver) {
      post(declared, delivery(intent.setClassName(context.app, receiver)));
    }
    return declared.listener instanceof BroadcastReceiver;
  }

  @Override
  protected Delivery deliveryOf(RecordedEvent event) {
    return delivery((Intent) ValueCodec.decode(event.data.opt("intent")));
  }

  private void onReceive(Call call, Intent real) {
    Subscription by = subscriptionOf(call.receiver, real.getAction());
    boolean isDeclared =
        by == null && real.getComponent() != null && real.getAction().startsWith("android.");
    if (by == null && !isDeclared) {
      return;
    } else if (replays) {
      if (!Delivery.isRunning()) {
        call.answer(null);
      }
      return;
    }
    Intent intent =
        fedBattery != null && real.filterEquals(fedBattery) ? new Intent(fedBattery) : real;
    call.setArgument(1, intent);
    JSONObject data = Json.of("intent", ValueCodec.encode(intent));
    if (isDeclared) {
      Json.put(data, "receiver", real.getComponent().getClassName());
      record("push", real.getAction(), data, null);
      if (context.records) {
        context.emit("schedule", "turn", name);
      }
    } else {
      recordCallback(by, data, null);
    }
  }

  private static Delivery delivery(final Intent intent) {
    return new Delivery() {
      @Override
      protected void deliver(Subscription to) {
        ((BroadcastReceiver) to.listener).onReceive((Context) to.origin, intent);
      }
    };
  }
}
