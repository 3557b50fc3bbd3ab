package dev.retake.device.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the classes that have been given probes, and where those are. Both outlast a process. */
final class ProbeSites {
  /**
   * Describes a method's entry, or an access in it.
   *
   * @param key the same in every JVM
   * @param location what is read or written, or null for an entry
   */
  record Site(int key, String method, String place, String location, boolean writes) {}

  static final Map<String, byte[]> CLASSES = new ConcurrentHashMap<>();
  private static final List<Site> ALL = new ArrayList<>();

  private ProbeSites() {}

  static synchronized int add(Site site) {
    ALL.add(site);
    return ALL.size() - 1;
  }

  static synchronized Site get(int index) {
    return ALL.get(index);
  }
}
