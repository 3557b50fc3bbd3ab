package dev.retake.agent.streams;

import android.app.PendingIntent;
import android.location.Location;
import android.location.LocationListener;
import android.location.LocationManager;
import android.os.Build;
import android.os.Bundle;
import android.os.Looper;
import android.os.SystemClock;
import dev.retake.agent.Reflect;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hook;
import dev.retake.agent.world.Clip;
import dev.retake.agent.world.Delivery;
import dev.retake.agent.world.PushingSource;
import dev.retake.agent.world.Stage;
import dev.retake.agent.world.Subscription;
import dev.retake.agent.world.Track;
import dev.retake.agent.world.Values;
import dev.retake.port.Json;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.json.JSONArray;
import org.json.JSONObject;

/** Fixes from {@code LocationManager} and from the fused client, by provider. */
@SuppressWarnings("deprecation") // Old releases still report a provider's status.
public final class Locations extends PushingSource {
  private static final String FUSED = "fused";
  private static final float FED_ACCURACY_METRES = 5;

  private final WallClock clock;
  private volatile Track route;
  private volatile JSONArray place;

  public Locations(Stage stage, WallClock clock) {
    super(stage, "location");
    this.clock = clock;
  }

  @Override
  protected void before(Call call) throws ReflectiveOperationException {
    boolean isFused = call.hook.owner.startsWith(Fused.PACKAGE);
    if (call.hook.kind == Hook.Kind.CALLBACK) {
      onCallback(call);
    } else if (call.hook.name.startsWith("remove")) {
      if (call.argument(0) != null) {
        unsubscribe(call.argument(0), null);
      }
      if (isFused && standsIn()) {
        call.answer(Fused.done(null));
      }
    } else if (call.hook.name.startsWith("request") || call.hook.descriptor.contains("Consumer")) {
      listen(call, isFused);
    } else if (isFused) {
      Clip clip = replays ? answers.current(FUSED) : null;
      if (standsIn()) {
        call.answer(Fused.done(clip == null ? fed(FUSED) : Values.decode(clip.data.opt("value"))));
      }
    } else if (route != null) {
      call.answer(
          call.hook.name.equals("getLastKnownLocation") ? fed((String) call.argument(0)) : true);
    } else {
      replayOutcome(call, question(call));
    }
  }

  @Override
  protected void after(Call call) throws ReflectiveOperationException {
    if (!stage.records
        || call.hook.kind == Hook.Kind.CALLBACK
        || !call.hook.name.matches("(get|is).*")) {
      return;
    } else if (!call.hook.owner.startsWith(Fused.PACKAGE)) {
      recordOutcome(call, question(call));
    } else if (call.result() != null) {
      Fused.whenDone(
          call.result(),
          new Fused.Outcome() {
            @Override
            public void is(Object fix) {
              record("answer", FUSED, Json.of("value", Values.encode(fix)), null);
            }
          });
    }
  }

  @Override
  protected void feed(String kind, JSONObject feed) {
    if (!kind.equals("location")) {
      return;
    }
    if (route != null) {
      route.stop();
    }
    place = feed.optJSONArray("route").optJSONArray(0);
    route =
        new Track(stage, feed.optJSONArray("route")) {
          @Override
          protected void play(JSONArray row) {
            place = row;
            for (Subscription one : subscribers(null)) {
              post(
                  one,
                  delivery("onLocationChanged", Collections.<Object>singletonList(fed(one.topic))));
            }
          }
        };
    if (!subscribers(null).isEmpty()) {
      route.start();
    }
  }

  @Override
  protected Delivery deliveryOf(Clip clip) {
    return delivery(
        clip.data.optString("method"), (List<?>) Values.decode(clip.data.opt("arguments")));
  }

  private boolean standsIn() {
    return replays || route != null;
  }

  private void listen(Call call, boolean isFused) throws ReflectiveOperationException {
    Object listener = call.argument(call.hook.parameterCount() - 1);
    if (call.hook.descriptor.contains("Looper;)")) {
      listener = call.argument(call.hook.parameterCount() - 2);
    }
    if (listener == null || listener instanceof PendingIntent) {
      stage.notice(name, "locations that go to a PendingIntent are not recorded");
      return;
    }
    if (Build.VERSION.SDK_INT >= 30 && call.hook.name.equals("getCurrentLocation")) {
      listener = new CurrentLocation(listener);
      call.setArgument(call.hook.parameterCount() - 1, listener);
    }
    String provider = isFused ? FUSED : call.argument(String.class);
    Subscription subscription =
        new Subscription(
            call,
            listener,
            provider == null ? LocationManager.GPS_PROVIDER : provider,
            null,
            Looper.myLooper());
    subscription.once = !call.hook.name.equals("requestLocationUpdates");
    subscribe(subscription);
    if (standsIn()) {
      call.answer(isFused ? Fused.done(null) : null);
    }
    if (route != null) {
      route.start();
    }
  }

  private void onCallback(Call call) {
    Object first = call.argument(0);
    if (first instanceof List) {
      // Its default form passes each fix on, and those are heard one by one.
      return;
    } else if (call.hook.name.equals("onLocationResult")) {
      heard(
          call.receiver, null, "onLocationChanged", (List<?>) Reflect.call(first, "getLocations"));
    } else if (call.hook.name.equals("onStatusChanged")) {
      heard(
          call.receiver,
          (String) first,
          call.hook.name,
          Arrays.asList(first, call.argument(1), call.argument(2)));
    } else {
      String provider =
          first instanceof Location ? ((Location) first).getProvider() : (String) first;
      heard(call.receiver, provider, call.hook.name, Collections.singletonList(first));
    }
  }

  private void heard(Object listener, String provider, String method, List<?> arguments) {
    Subscription by = subscriptionOf(listener, provider);
    by = by == null ? subscriptionOf(listener, null) : by;
    if (by != null && arguments != null) {
      heard(by, Json.of("method", method, "arguments", Values.encode(arguments)), null);
    }
  }

  /** Null until a route is fed. */
  private Location fed(String provider) {
    JSONArray row = place;
    if (row == null) {
      return null;
    }
    Location fix = new Location(provider);
    fix.setLatitude(row.optDouble(1));
    fix.setLongitude(row.optDouble(2));
    if (!row.isNull(3)) {
      fix.setAltitude(row.optDouble(3));
    }
    fix.setAccuracy(FED_ACCURACY_METRES);
    fix.setTime(clock.now());
    fix.setElapsedRealtimeNanos(SystemClock.elapsedRealtimeNanos());
    return fix;
  }

  private Delivery delivery(final String method, final List<?> arguments) {
    return new Delivery() {
      @Override
      protected void deliver(Subscription to) {
        Object first = arguments.isEmpty() ? null : arguments.get(0);
        if (Build.VERSION.SDK_INT >= 30 && to.listener instanceof CurrentLocation) {
          ((CurrentLocation) to.listener).accept((Location) first);
        } else if (!(to.listener instanceof LocationListener)) {
          Fused.deliver(stage, to.listener, arguments);
        } else if (method.equals("onLocationChanged")) {
          ((LocationListener) to.listener).onLocationChanged((Location) first);
        } else if (method.equals("onProviderEnabled")) {
          ((LocationListener) to.listener).onProviderEnabled((String) first);
        } else if (method.equals("onProviderDisabled")) {
          ((LocationListener) to.listener).onProviderDisabled((String) first);
        } else {
          ((LocationListener) to.listener)
              .onStatusChanged(
                  (String) first, (Integer) arguments.get(1), (Bundle) arguments.get(2));
        }
      }
    };
  }

  /** No hook sees a consumer being called, so it is wrapped. */
  private final class CurrentLocation implements Consumer<Location> {
    private final Consumer<Location> app;

    @SuppressWarnings("unchecked") // The hooked method declares it so.
    CurrentLocation(Object app) {
      this.app = (Consumer<Location>) app;
    }

    @Override
    public void accept(Location fix) {
      heard(this, null, "onLocationChanged", Collections.singletonList(fix));
      app.accept(fix);
    }
  }
}
