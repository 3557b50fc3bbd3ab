package dev.retake.device.patch;

import android.view.DisplayEventReceiver;
import android.view.DisplayEventReceiver.VsyncEventData;
import dev.retake.device.reflect.ApiLevel;
import dev.retake.device.reflect.HiddenApi;
import dev.retake.device.reflect.NamedArguments;
import dev.retake.device.reflect.Replaces;
import dev.retake.device.window.DisplayContent;
import dev.retake.kernel.Clock;
import dev.retake.kernel.LooperSignal;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Implements the native side of clocks, message queues and the display's refresh on simulated time.
 *
 * <p>Android: {@code SystemClock} in frameworks/base/core/java/android/os/SystemClock.java; {@code
 * MessageQueue#nativePollOnce} in frameworks/base/core/java/android/os/MessageQueue.java; {@code
 * DisplayEventReceiver#scheduleVsync} in
 * frameworks/base/core/java/android/view/DisplayEventReceiver.java.
 */
final class TimePatches {
  private static final long FRAME_NANOS = 1_000_000_000 / DisplayContent.REFRESH_RATE;
  private static final Map<Long, LooperSignal> QUEUES = new ConcurrentHashMap<>();
  private static final AtomicLong LAST_QUEUE = new AtomicLong();

  private TimePatches() {}

  @Replaces({
    "android.os.SystemClock#uptimeMillis",
    "android.os.SystemClock#elapsedRealtime",
    "android.os.SystemClock#currentThreadTimeMillis"
  })
  static long uptimeMillis() {
    return Clock.uptimeMillis();
  }

  @Replaces("android.os.SystemClock#elapsedRealtimeNanos")
  static long elapsedNanos() {
    return Clock.uptimeNanos();
  }

  @Replaces(value = "android.os.SystemClock#uptimeNanos", since = 33)
  static long uptimeNanos() {
    return Clock.uptimeNanos();
  }

  @Replaces("android.os.MessageQueue#nativeInit")
  static long openQueue() {
    long id = LAST_QUEUE.incrementAndGet();
    QUEUES.put(id, new LooperSignal());
    return id;
  }

  @Replaces("android.os.MessageQueue#nativeDestroy")
  static void closeQueue(long id) {
    QUEUES.remove(id);
  }

  @Replaces("android.os.MessageQueue#nativePollOnce")
  static void poll(long id, int timeoutMillis) {
    if (timeoutMillis != 0) {
      QUEUES.get(id).await(timeoutMillis);
    }
  }

  @Replaces("android.os.MessageQueue#nativeWake")
  static void wake(long id) {
    QUEUES.get(id).raise();
  }

  @Replaces("android.view.DisplayEventReceiver#scheduleVsync")
  static void scheduleVsync(DisplayEventReceiver receiver) {
    long frame = Clock.uptimeNanos() / FRAME_NANOS + 1;
    long time = frame * FRAME_NANOS;
    Clock.at(
        time,
        () -> {
          if (ApiLevel.API < 33) {
            HiddenApi.call(receiver, "onVsync", time, 0, (int) frame);
          } else {
            receiver.onVsync(time, 0, (int) frame, (VsyncEventData) vsyncData());
          }
        });
  }

  @Replaces(value = "android.view.DisplayEventReceiver#getLatestVsyncEventData", since = 33)
  static Object vsyncData() {
    long next = Clock.uptimeNanos() + FRAME_NANOS;
    VsyncEventData.FrameTimeline[] timelines =
        new VsyncEventData.FrameTimeline
            [ApiLevel.API >= 34
                ? HiddenApi.get(VsyncEventData.class, "FRAME_TIMELINES_CAPACITY", Integer.class)
                : 1];
    Arrays.fill(
        timelines,
        NamedArguments.make(
            VsyncEventData.FrameTimeline.class,
            "vsyncId",
            -1L,
            "expectedPresentationTime",
            next,
            "expectedPresentTime",
            next,
            "deadline",
            next));
    return NamedArguments.make(
        VsyncEventData.class,
        "frameTimelines",
        timelines,
        "frameTimelinesLength",
        1,
        "frameInterval",
        FRAME_NANOS);
  }
}
