package dev.retake.agent.sources;

import android.os.Build;
import android.os.SystemClock;
import dev.retake.agent.hooks.Call;
import dev.retake.agent.hooks.Hook;
import dev.retake.agent.protocol.Feed;
import dev.retake.agent.streams.Source;
import dev.retake.agent.streams.StepMarker;
import dev.retake.agent.streams.StreamContext;
import dev.retake.port.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Date;
import java.util.TimeZone;

/**
 * Records and replays the date and the time zone. The app's own readings are moved by an offset.
 */
public final class ClockSource extends Source {
  /**
   * How far the date may move against the uptime before it is recorded again. More is a sleep or a
   * change of the clock.
   */
  private static final long DRIFT_MILLIS = 1000;

  private volatile long offset;
  private volatile long recordedAtZeroUptime;
  private boolean isSet;

  public ClockSource(StreamContext context) {
    super(context, "clock");
  }

  /** Returns the date as the app sees it, in milliseconds since 1970. */
  long now() {
    return new Date().getTime() + offset;
  }

  @Override
  protected void onStepStart() {
    StepMarker marker = context.marker();
    if (replays && marker.wall != 0) {
      long needed = marker.wall - new Date().getTime();
      // A replay that is behind goes on from where it is, since time must not run backwards.
      offset = isSet ? Math.max(offset, needed) : needed;
      isSet = true;
      setZone(marker.zone);
    }
    recordDate(now());
  }

  @Override
  protected void onFeed(Feed feed) {
    if (feed instanceof Feed.Date) {
      Feed.Date date = (Feed.Date) feed;
      offset = date.wall - new Date().getTime();
      setZone(date.zone);
      recordDate(now());
    }
  }

  @Override
  protected void after(Call call) {
    Object value = call.hook.kind == Hook.Kind.CONSTRUCTOR ? call.receiver : call.result();
    boolean isOwnClock =
        call.hook.owner.equals("java.time.Clock")
            && !call.receiver.getClass().getName().endsWith("SystemClock");
    if (isOwnClock) {
      return;
    } else if (value instanceof Long) {
      long now = (Long) value + offset;
      if (context.records
          && Math.abs(now - SystemClock.uptimeMillis() - recordedAtZeroUptime) > DRIFT_MILLIS) {
        recordDate(now);
      }
      call.answer(now);
    } else if (offset == 0) {
      return;
    } else if (value instanceof Date) {
      ((Date) value).setTime(now());
    } else if (value instanceof Calendar) {
      ((Calendar) value).setTimeInMillis(now());
    } else if (Build.VERSION.SDK_INT >= 26 && value instanceof LocalDate) {
      ZoneId zone =
          call.hook.parameterCount() == 0 ? ZoneId.systemDefault() : (ZoneId) call.argument(0);
      call.answer(Instant.ofEpochMilli(now()).atZone(zone).toLocalDate());
    } else if (Build.VERSION.SDK_INT >= 26 && value instanceof Temporal) {
      call.answer(((Temporal) value).plus(Duration.ofMillis(offset)));
    }
  }

  private void recordDate(long now) {
    recordedAtZeroUptime = now - SystemClock.uptimeMillis();
    record("date", TimeZone.getDefault().getID(), Json.of("wall", now), null);
  }

  private static void setZone(String zone) {
    if (zone != null && !zone.equals(TimeZone.getDefault().getID())) {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
    }
  }
}
