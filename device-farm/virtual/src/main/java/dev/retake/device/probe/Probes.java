package dev.retake.device.probe;

import dev.retake.device.host.AgentClasses;
import dev.retake.device.host.HostLink;
import dev.retake.device.host.Logcat;
import dev.retake.device.process.ProcessExit;
import dev.retake.device.protocol.ProbeSettings;
import dev.retake.device.protocol.SystemEvent;
import dev.retake.device.system.SystemServer;
import dev.retake.port.Marks;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Watches the app's code from within, if the host asks: what runs, and what it touches. */
public final class Probes {
  /** Tells whether this JVM's processes have probes at their accesses, and not just at methods. */
  public static final boolean TRACES_ACCESSES = Boolean.getBoolean("retake.accesses");

  private static final List<String> LIBRARIES =
      List.of(
          "android/",
          "androidx/",
          "com/bumptech/glide/",
          "com/fasterxml/",
          "com/google/android/gms/",
          "com/google/android/material/",
          "com/google/common/",
          "com/google/firebase/",
          "com/google/gson/",
          "com/google/protobuf/",
          "com/squareup/",
          "dagger/",
          AgentClasses.internal(AgentClasses.STUBS),
          "io/reactivex/",
          "j$/",
          "java/",
          "kotlin/",
          "kotlinx/",
          "okhttp3/",
          "okio/",
          "org/apache/",
          "retrofit2/",
          "rx/");

  /** This is the process's trace, or null if it is not traced. */
  static TraceWriter trace;

  private static boolean isOn;
  private static String ownPrefix;
  private static int[] counts = new int[0];
  private static int[] touched = new int[0];
  private static int touchedCount;

  private Probes() {}

  /** Turns on the probes that the host has asked for, or none for null. */
  public static void start(ProbeSettings asked) {
    isOn = asked != null;
    if (isOn) {
      ProcessExit.setBeforeExit(Probes::report);
    }
    if (isOn && asked.traces()) {
      trace = new TraceWriter(asked.stacksAt());
      Marks.listen(trace::mark);
    }
  }

  /** Gives a class of the app its probes. One that has no room for them goes without. */
  public static byte[] adjust(String name, byte[] classFile) {
    if (!isOn
        || name.startsWith(AgentClasses.internal(AgentClasses.AGENT))
        || !TRACES_ACCESSES && !isWatched(name)) {
      return classFile;
    }
    try {
      return ProbeSites.CLASSES.computeIfAbsent(
          name, unused -> MethodWeaver.weave(classFile, isWatched(name)));
    } catch (RuntimeException unfit) {
      Logcat.info(name + " cannot be watched: " + unfit);
      return classFile;
    }
  }

  /**
   * Returns false for the platform and for well-known libraries, whose insides are taken on trust.
   */
  static boolean isWatched(String name) {
    if (ownPrefix == null) {
      ownPrefix = SystemServer.running().app.packageName.replace('.', '/') + "/";
    }
    return name.startsWith(ownPrefix) || LIBRARIES.stream().noneMatch(name::startsWith);
  }

  /** Notes that the app has entered a method. */
  public static void enter(int site) {
    count(site);
    if (trace != null) {
      trace.enter(site);
    }
  }

  /** Notes a read or a write. The owner is null for a static field. */
  public static void access(Object owner, int site) {
    count(site);
    if (trace != null) {
      trace.access(owner, site, null);
    }
  }

  /** Notes an access to a preference or a table. */
  public static void accessNamed(Object name, int site) {
    count(site);
    if (trace != null) {
      trace.access(null, site, String.valueOf(name));
    }
  }

  private static synchronized void count(int site) {
    if (site >= counts.length) {
      counts = Arrays.copyOf(counts, site * 2 + 1);
      touched = Arrays.copyOf(touched, counts.length);
    }
    if (counts[site] == 0) {
      touched[touchedCount++] = site;
    }
    counts[site] += counts[site] < Integer.MAX_VALUE ? 1 : 0;
  }

  /** Tells the host what has been seen since the last time. */
  public static void report() {
    if (!isOn || SystemServer.running() == null) {
      return;
    }
    List<SystemEvent.Hit> hits = new ArrayList<>();
    synchronized (Probes.class) {
      for (int i = 0; i < touchedCount; i++) {
        hits.add(new SystemEvent.Hit(ProbeSites.get(touched[i]).key(), counts[touched[i]]));
        counts[touched[i]] = 0;
      }
      touchedCount = 0;
    }
    List<String> heard =
        TRACES_ACCESSES ? List.of() : SystemServer.running().broadcasts.listenedActions().toList();
    byte[] log = (trace == null ? "" : trace.take()).getBytes(StandardCharsets.UTF_8);
    HostLink.announce(new SystemEvent.Probed(hits, heard, log));
  }
}
